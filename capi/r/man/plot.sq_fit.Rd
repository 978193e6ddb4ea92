\name{plot.sq_fit}
\alias{plot.sq_fit}
\alias{plot.sq_rule}
\alias{plot.sq_information}
\alias{plot.sq_sweep}
\title{Plot Bins and What They Keep}
\description{
  Without scores, a fit or an information report is drawn as its retained
  fractions, with the retention dashed. With scores, a fit or a rule draws the
  rows, coloured by bin. A sweep is drawn as retention against the number of
  bins.
}
\usage{
\method{plot}{sq_fit}(x, y = NULL, ...)
\method{plot}{sq_rule}(x, y, ..., columns = seq_len(min(2, x$n_columns)))
\method{plot}{sq_information}(x, ...)
\method{plot}{sq_sweep}(x, ...)
}
\arguments{
  \item{x}{The object to draw.}
  \item{y}{Scores, as for \code{\link{predict.sq_rule}}.}
  \item{\dots}{Graphical parameters.}
  \item{columns}{One or two scores to draw, by name or number.}
}
\value{
  \code{x}, invisibly.
}
\examples{
set.seed(1)
x <- rnorm(2000)
scores <- cbind(location = x, scale = x^2 - 1)
fit <- sq_fit(scores, 5)
plot(fit)
plot(fit, scores)
}
