\name{sq_design}
\alias{sq_design}
\alias{predict.sq_design}
\alias{sq_compare_designs}
\title{Bins that Give the Smallest Error in a Template Fit}
\description{
  \code{sq_design} cuts bins in the features of simulated samples, such as a
  classifier's output, so that a fit of their templates has the smallest
  expected error. It allows for systematic uncertainties and for the size of
  the simulation. It can also judge bins that you give.
}
\usage{
sq_design(analysis, n_bins = NULL, ..., on = NULL, edges = NULL,
          rule = NULL, refill = NULL)
\method{predict}{sq_design}(object, newdata, ..., channel = NULL)
sq_compare_designs(a, b)
}
\arguments{
  \item{analysis}{A list as described below, a data frame for the short form, or
    \code{\link{sq_sums}}.}
  \item{n_bins}{The most bins in a channel. Without it the search chooses.}
  \item{\dots}{Options, by name: see \code{\link{sq_option_list}}. The chief
    ones are \code{shape}, which is \code{"edges"}, \code{"grid"},
    \code{"tree"} or \code{"cells"}, and \code{min_bin_effective_rows}.
    \code{interest} and the keys of the short form may be given here too.}
  \item{on}{The names of the feature columns, in place of the analysis's key
    \code{on}.}
  \item{edges}{Inner edges, or a list of each feature's for a grid, which are
    judged in place of a search. A value on an edge goes to the upper bin.}
  \item{rule}{A rule on features, a list with one for each channel, or an
    earlier design, whose bins are judged in place of a search.}
  \item{refill}{Only for sums: a function that adds all rows again to the empty
    sums that it is given. That is needed for more than \code{kept_rows} rows on
    several features, and may be for a given rule.}
  \item{object}{A design.}
  \item{newdata}{A data frame or a matrix, from which the features are taken by
    name, or a vector of a single feature.}
  \item{channel}{If there are several channels, the name of the one that the
    rows belong to.}
  \item{a, b}{Two designs of the same rows, made in this session.}
}
\section{An analysis}{
  An analysis is a nested list with the keys of the analysis file of the
  command \code{scorequant design}. \code{interest} names the parameters to
  measure, and each of \code{sample}, \code{modifier} and \code{channel} is a
  list of lists.
  \describe{
    \item{\code{sample}}{has a \code{name} and its rows as \code{data}, which
      is a data frame, or a matrix or a list with named columns. \code{weight}
      names a column, \code{scale} multiplies the weights, and
      \code{where = list(process = "top")} selects rows, and
      \code{where = list(m = list(min = 120, max = 130))} cuts. In place of
      \code{data}, \code{histogram} may be a list of \code{edges} (with the
      outer ones), \code{yields} and \code{variances}.}
    \item{\code{modifier}}{has a \code{name}, a \code{type} and the
      \code{samples} that it changes, by default all. A \code{"normfactor"} is
      a free factor. A \code{"normsys"} has the factors \code{up} and
      \code{down}. In a \code{"histosys"} these are lists with another
      \code{weight}, other \code{columns = list(x = "x_up")}, or other
      \code{data}. A \code{"linear"} modifier names the column of its
      \code{score}.}
    \item{\code{channel}}{has a \code{name}, selects its rows with
      \code{where}, and may have its own \code{on}, \code{shape}, and
      \code{bins} or fixed \code{edges}.}
  }
  The short form takes one data frame, in which the column \code{class} tells
  the samples apart, and measures a free factor on each signal:
  \preformatted{sq_design(events, 10, on = "bdt", class = "process",
          signal_class = "higgs", weight = "w")}

  A sample without \code{weight} is refused if its rows have a column of that
  name, unless the option \code{unweighted} is \code{TRUE}.
}
\value{
  A design is a \link[=sq_fields]{report}. \code{sigma} is the error to expect
  from simulated events that did not choose the bins, and
  \code{sigma_in_sample} is what a fit of these very templates reports.
  \code{edges} is a list of each feature's inner edges, \code{conditions}
  describes each bin, and \code{baselines} has the figures of common rules of
  thumb.

  It also has the \code{\link[=sq_rule]{rule}}, and a pyhf \code{workspace} as
  JSON text, which is \code{NULL} if given bins leave one empty. With several
  channels, \code{rules} has a rule for each, and \code{channels} their bins.

  \code{predict} gives each row's bin. \code{sq_compare_designs} gives the
  \code{ratio} of the errors of \code{a} to those of \code{b}, its
  \code{ratio_error} and a \code{verdict}.
}
\seealso{\code{\link{sq_sums}}, \code{\link{sq_rebin}}}
\examples{
set.seed(1)
higgs <- data.frame(mass = rnorm(2000, 125, 3))
top <- data.frame(mass = 100 + rexp(8000, 1 / 30))
analysis <- list(
  sample = list(
    list(name = "higgs", data = higgs, scale = 0.02),
    list(name = "top", data = top, scale = 0.1)
  ),
  modifier = list(
    list(name = "mu", type = "normfactor", samples = "higgs"),
    list(name = "top_rate", type = "normsys", samples = "top", up = 1.1)
  )
)
found <- sq_design(analysis, 5, on = "mass")
found
table(predict(found, higgs))
sq_compare_designs(found, sq_design(analysis, on = "mass", edges = c(110, 140)))
}
