library(testthat)
library(scorequant)

test_check("scorequant")
