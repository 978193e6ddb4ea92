\name{sq_fields}
\alias{sq_fields}
\alias{sq_report}
\alias{print.sq_report}
\title{Reports}
\description{
  A report is a named list of numbers, text, matrices and other reports. It
  always has the same fields: one with no value is \code{NA} if it would be a
  single value, and otherwise \code{NULL} or empty. Its \code{warnings} are a
  data frame of \code{code} and \code{text}.
}
\usage{
sq_fields(report)
}
\arguments{
  \item{report}{Any report, such as a fit, a rule or a table.}
}
\value{
  A data frame of each field's \code{name} and \code{description}.
}
\examples{
fit <- sq_fit(qnorm(ppoints(100)), 3)
head(sq_fields(fit))
fit$fisher_binned
}
