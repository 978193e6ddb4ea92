\name{sq_table}
\alias{sq_table}
\alias{sq_split}
\alias{as.matrix.sq_table}
\alias{weights.sq_table}
\title{Tables of Weighted Scores}
\description{
  \code{sq_table} copies scores, with their weights, classes and provenance,
  for use in many calls. \code{sq_split} holds out a random share of the rows.
}
\usage{
sq_table(x, ..., weights = NULL, transform = NULL, provider = NULL)
sq_split(x, fraction, ..., weights = NULL)
\method{as.matrix}{sq_table}(x, ...)
\method{weights}{sq_table}(object, ...)
}
\arguments{
  \item{x}{A numeric vector, matrix or data frame with one row per event:
    scores, or the inputs of \code{transform}, or anything that
    \code{provider} takes. Except in \code{sq_table}, it may be a table.}
  \item{\dots}{Options, by name: see \code{\link{sq_option_list}}.}
  \item{weights}{One weight per row, or \code{NULL} for equal weights. A table
    has its own.}
  \item{transform}{An \code{\link{sq_transform}} that turns the columns into
    scores. The table records it, and a rule inherits it.}
  \item{provider}{A function that is given \code{batch_rows} rows of \code{x}
    at a time, and returns as many rows of scores or of the transform's
    inputs.}
  \item{fraction}{The share of rows to hold out. The choice depends on the
    option \code{seed}, not on R's generator.}
  \item{object}{A table.}
}
\details{
  Columns keep their names if every one has a name.

  The option \code{classes} takes numbers from 1, a factor or text. Named
  classes are ordered by the first of these that there is: \code{class_names};
  the input names of the transform, less any \code{p_}; the names of
  \code{fractions} or \code{yields}; a factor's levels; the sorted text. Text
  is not sorted, but refused, where fractions or yields depend on the order.
}
\value{
  A table, which is also a \link[=sq_fields]{report} of its shape, provenance
  and closure checks. \code{sq_split} gives a list of two, \code{training} and
  \code{held_out}. The methods copy out the scores and the weights.
}
\examples{
set.seed(1)
events <- sq_table(rnorm(1000), provenance = "exact", model = "normalized",
                   provider = function(x) cbind(location = x, scale = x^2 - 1))
events$closure$status
sides <- sq_split(events, 0.25)
head(as.matrix(sides$held_out))
}
