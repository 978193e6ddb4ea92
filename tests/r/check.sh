#!/bin/sh
# R CMD check on the package that install.sh built here, which also runs its
# examples and tests. An empty repository keeps R off the network.
set -eu

mkdir -p repository/src/contrib
: >repository/src/contrib/PACKAGES
echo 'options(repos = c(CRAN = Sys.getenv("EMPTY_REPOSITORY")))' >Rprofile
EMPTY_REPOSITORY=file://$PWD/repository R_PROFILE_USER=$PWD/Rprofile \
  _R_CHECK_TESTS_NLINES_=0 "$R" CMD check --no-manual scorequant_*.tar.gz
! grep -E '^Status: .*(ERROR|WARNING)' scorequant.Rcheck/00check.log
