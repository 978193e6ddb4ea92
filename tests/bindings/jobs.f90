! See shared_rules_test.sh.
program jobs
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use scorequant
  implicit none
  character(20) :: action, name, author
  character(50) :: path
  integer :: n_columns, n_bins, iostat
  integer, allocatable :: bins(:)
  type(sq_table) :: table
  type(sq_partition) :: partition
  type(sq_rule) :: rule

  do
    read (*, *, iostat=iostat) action, name, n_columns, n_bins, author
    if (iostat /= 0) exit
    path = trim(name) // '.' // trim(author) // '.json'
    if (action == 'fit') then
      call sq_table_create(rows_in('.rows'), table)
      call sq_partition_create(table, n_bins, partition)
      call sq_partition_rule(partition, rule)
      call sq_rule_save(rule, path)
    else
      call sq_rule_load(path, rule)
    end if
    if (action == 'load32') then
      call sq_rule_predict(rule, real(rows_in('.probes'), real32), bins)
    else
      call sq_rule_predict(rule, rows_in('.probes'), bins)
    end if
    print '(a, 1x, a, *(1x, i0))', trim(name), trim(author), bins
  end do

contains

  function rows_in(suffix) result(rows)
    character(*), intent(in) :: suffix
    real(real64), allocatable :: rows(:, :)
    integer :: unit, n_bytes, i
    open (newunit=unit, file=trim(name) // suffix, access='stream', status='old')
    inquire (unit, size=n_bytes)
    allocate (rows(n_bytes / (8 * n_columns), n_columns))
    read (unit) (rows(i, :), i = 1, size(rows, 1))
    close (unit)
  end function
end program
