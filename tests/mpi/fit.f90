! As fit.c. The fit takes a typed communicator, and the spoiled table an integer.
program fit
  use, intrinsic :: ieee_arithmetic, only: ieee_value, ieee_quiet_nan
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use scorequant
  use scorequant_mpi
  implicit none
  real(real64), allocatable :: rows(:, :)
  integer :: rank, unit

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  allocate (rows(3, bound(rank + 1) - bound(rank)))
  open (newunit=unit, file='rows.bin', access='stream', action='read')
  read (unit, pos=24 * bound(rank) + 1) rows
  close (unit)
  call fit_and_write()
  call fail_outside_the_library()
  call spoil()
  call MPI_Finalize()

contains

  integer function bound(number)
    integer, intent(in) :: number
    character(20) :: text
    call get_command_argument(number + 1, text)
    read (text, *) bound
  end function

  function own_path(stem)
    character(*), intent(in) :: stem
    character(len(stem) + 2) :: own_path
    write (own_path, '(2a, i1)') stem, '.', rank
  end function

  subroutine fit_and_write()
    type(sq_options) :: options
    type(sq_table) :: table
    type(sq_partition) :: partition
    type(sq_rule) :: rule
    type(sq_report) :: report
    integer, allocatable :: labels(:)
    call sq_mpi_set_communicator(options, MPI_COMM_WORLD)
    call sq_table_create(transpose(rows(:2, :)), table, rows(3, :), options)
    call sq_partition_create(table, 5, partition, options)
    call sq_partition_labels(partition, labels)
    call sq_partition_report(partition, report)
    call sq_partition_rule(partition, rule)
    call sq_rule_save(rule, own_path('rule'))
    open (newunit=unit, file=own_path('labels'))
    write (unit, '(i0)') labels - 1
    close (unit)
    open (newunit=unit, file=own_path('retention'))
    write (unit, '(f0.17)') report%number('retention')
    close (unit)
  end subroutine

  ! The module checks these lengths itself, and must still tell the other ranks.
  subroutine fail_outside_the_library()
    type(sq_options) :: options
    type(sq_table) :: table
    type(sq_report) :: report
    integer, allocatable :: labels(:)
    character(200) :: message
    integer :: stat, first
    first = merge(2, 1, rank == command_argument_count() - 2)
    call sq_mpi_set_communicator(options, MPI_COMM_WORLD)
    call sq_table_create(transpose(rows(:2, :)), table, rows(3, first:), options, stat, message)
    if (stat /= SQ_INVALID_ARGUMENT .or. index(message, 'weights has size') == 0) error stop 2
    call sq_table_create(transpose(rows(:2, :)), table, rows(3, :), options)
    labels = merge(1, 2, rows(1, :) > 0)
    call sq_labels_compare(table, labels, labels(first:), 2, 2, 0.95_real64, report, options, &
      stat, message)
    if (stat /= SQ_INVALID_ARGUMENT .or. index(message, 'labels_b has size') == 0) error stop 3
    call sq_share_status(merge(SQ_IO_ERROR, SQ_OK, first == 2), 'no file', table, options, stat, &
      message)
    if (stat /= SQ_IO_ERROR .or. index(message, 'no file') == 0) error stop 4
  end subroutine

  subroutine spoil()
    type(sq_options) :: options
    type(sq_table) :: table
    character(200) :: message
    integer :: stat
    call sq_mpi_set_communicator(options, MPI_COMM_NULL, stat)
    if (stat /= SQ_INVALID_ARGUMENT) error stop 'MPI_COMM_NULL was taken'
    call sq_mpi_set_communicator(options, MPI_COMM_WORLD%MPI_VAL)
    if (rank == command_argument_count() - 2) rows(2, 7) = ieee_value(0.0_real64, ieee_quiet_nan)
    call sq_table_create(transpose(rows(:2, :)), table, rows(3, :), options, stat, message)
    if (stat /= SQ_INVALID_DATA) error stop 'a NaN was taken'
    open (newunit=unit, file=own_path('error'))
    write (unit, '(a)') trim(message)
    close (unit)
  end subroutine
end program
