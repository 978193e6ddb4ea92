include(../installed/script_test.cmake)
scorequant_add_installed_test(fortran fortran_test.sh)
