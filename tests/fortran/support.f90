! Checks and samples that the tests share.
module support
  use, intrinsic :: iso_fortran_env, only: dp => real64, sp => real32, error_unit
  use scorequant
  implicit none

  ! By enumeration, its best three bins are the three pairs of rows.
  real(dp), parameter :: six_rows(6, 2) = reshape([1.0_dp, 1.2_dp, -1.0_dp, -1.2_dp, 0.0_dp, &
    0.0_dp, 0.0_dp, 0.2_dp, 1.0_dp, 0.8_dp, -1.0_dp, -1.0_dp], [6, 2])
  integer, parameter :: six_labels(6) = [3, 3, 1, 1, 2, 2]
  real(dp), parameter :: six_retention = 0.983870_dp

  integer :: stat = 0
  character(300) :: errmsg = ''

contains

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    write (error_unit, '(4a)') 'FAILED: ', what, '; last errmsg: ', trim(errmsg)
    error stop 1
  end subroutine

  ! Checks the `stat` and `errmsg` above.
  subroutine check_failure(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call check(stat == status .and. index(errmsg, words) > 0, words)
    errmsg = ''
  end subroutine

  elemental logical function near(a, b)
    real(dp), intent(in) :: a, b
    near = abs(a - b) < 1e-6_dp
  end function

  subroutine fit_rule(scores, n_bins, rule, options)
    real(dp), intent(in) :: scores(:, :)
    integer, intent(in) :: n_bins
    type(sq_rule), intent(out) :: rule
    type(sq_options), intent(in), optional :: options
    type(sq_table) :: table
    type(sq_partition) :: partition
    call sq_table_create(scores, table, options=options)
    call sq_partition_create(table, n_bins, partition, options)
    call sq_partition_rule(partition, rule)
  end subroutine

  ! Rows spread over a square, none equal.
  function spread_rows(n) result(scores)
    integer, intent(in) :: n
    real(dp) :: scores(n, 2)
    integer :: i
    scores(:, 1) = [(sin(1.7_dp * i), i = 1, n)]
    scores(:, 2) = [(cos(0.61_dp * i), i = 1, n)]
  end function

  ! sqrt(det B / det F) of two columns, straight from the definition.
  real(dp) function retention_of(scores, labels)
    real(dp), intent(in) :: scores(:, :)
    integer, intent(in) :: labels(:)
    real(dp) :: full(2, 2), binned(2, 2), total(2, 1)
    integer :: bin
    full = matmul(transpose(scores), scores)
    binned = 0
    do bin = 1, maxval(labels)
      total(:, 1) = sum(scores, 1, spread(labels == bin, 2, 2))
      binned = binned + matmul(total, transpose(total)) / count(labels == bin)
    end do
    retention_of = sqrt((binned(1, 1) * binned(2, 2) - binned(1, 2)**2) &
      / (full(1, 1) * full(2, 2) - full(1, 2)**2))
  end function
end module
