\name{sq_quadrature}
\alias{sq_quadrature}
\title{Points and Weights on a Box}
\description{
  The tensor Gauss-Legendre rule, for binning a model that is known as a
  density.
}
\usage{
sq_quadrature(lower, upper, order, density = NULL, ...)
}
\arguments{
  \item{lower, upper}{The ends of each axis.}
  \item{order}{The number of points on each axis.}
  \item{density}{A function of a matrix of points that gives one value per
    row, which multiplies its weight.}
  \item{\dots}{Options, by name: see \code{\link{sq_option_list}}.}
}
\value{
  A list of the matrix \code{points} and the vector \code{weights}.
}
\examples{
grid <- sq_quadrature(-7, 7, 500, density = dnorm)
sq_fit(grid$points, 4, weights = grid$weights, provenance = "exact")
}
