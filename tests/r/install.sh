#!/bin/sh
# usage: install.sh PACKAGE LIBRARY
# Builds the source package in this folder and installs it, with the compiler's
# warnings as errors.
set -eu

rm -f scorequant_*.tar.gz
"$R" CMD build --no-manual "$1"
echo 'CFLAGS += -Wall -Wextra -Werror' >Makevars
mkdir -p "$2"
R_MAKEVARS_USER=$PWD/Makevars "$R" CMD INSTALL --library="$2" scorequant_*.tar.gz
