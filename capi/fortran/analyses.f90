! Analyses, and the sums of their rows. Copies of either are names for the same object.
module scorequant_analyses
  use scorequant_c
  use scorequant_constants, only: SQ_OUT_OF_MEMORY
  use scorequant_handles
  use scorequant_options
  use scorequant_outcomes
  use scorequant_reports, only: sq_report
  use scorequant_text, only: c_text, c_texts
  implicit none
  private
  public :: sq_analysis, sq_analysis_create, sq_analysis_add, sq_analysis_set, sq_analysis_report
  public :: sq_sums, sq_sums_create, sq_sums_text_codes, sq_sums_add, sq_sums_add_histogram
  public :: sq_sums_merge, sq_sums_to_bytes, sq_sums_merge_bytes

  type, extends(handle) :: sq_analysis
  contains
    procedure, private :: assign_analysis
    generic :: assignment(=) => assign_analysis
  end type

  type, extends(handle) :: sq_sums
  contains
    procedure, private :: assign_sums
    generic :: assignment(=) => assign_sums
  end type

  interface sq_analysis_set
    module procedure set_string, set_strings, set_double, set_doubles, set_integer, set_integers
  end interface

contains

  impure elemental subroutine assign_analysis(self, other)
    class(sq_analysis), intent(inout) :: self
    type(sq_analysis), intent(in) :: other
    call share(self, other)
  end subroutine

  impure elemental subroutine assign_sums(self, other)
    class(sq_sums), intent(inout) :: self
    type(sq_sums), intent(in) :: other
    call share(self, other)
  end subroutine

  subroutine sq_analysis_create(analysis, stat, errmsg)
    type(sq_analysis), intent(out) :: analysis
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    done%status = c_sq_analysis_create(done%made, done%error)
    call done%deliver(analysis, ANALYSIS_KIND, stat, errmsg)
  end subroutine

  ! `name` sets the new part's key of that name.
  subroutine sq_analysis_add(analysis, part, name, stat, errmsg)
    type(sq_analysis), intent(inout) :: analysis
    character(*), intent(in) :: part
    character(*), intent(in), optional :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call done%need('analysis', analysis)
    if (done%ok()) done%status = c_sq_analysis_add(address_of(analysis), c_text(part), done%error)
    call done%finish(stat, errmsg)
    if (done%ok() .and. present(name)) &
      call set_string(analysis, trim(part) // '.name', name, stat, errmsg)
  end subroutine

  subroutine set_strings(analysis, key, value, stat, errmsg)
    type(sq_analysis), intent(inout) :: analysis
    character(*), intent(in) :: key, value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    character(kind=c_char), allocatable, target :: letters(:, :)
    type(c_ptr), allocatable :: addresses(:)
    call done%need('analysis', analysis)
    call c_texts(value, letters, addresses)
    if (done%ok()) done%status = c_sq_analysis_set_strings(address_of(analysis), c_text(key), &
      addresses, size(value, kind=i64), done%error)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine set_string(analysis, key, value, stat, errmsg)
    type(sq_analysis), intent(inout) :: analysis
    character(*), intent(in) :: key, value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_strings(analysis, key, [value], stat, errmsg)
  end subroutine

  subroutine set_doubles(analysis, key, value, stat, errmsg)
    type(sq_analysis), intent(inout) :: analysis
    character(*), intent(in) :: key
    real(dp), intent(in) :: value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call done%need('analysis', analysis)
    if (done%ok()) done%status = c_sq_analysis_set_doubles(address_of(analysis), c_text(key), &
      value, size(value, kind=i64), done%error)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine set_double(analysis, key, value, stat, errmsg)
    type(sq_analysis), intent(inout) :: analysis
    character(*), intent(in) :: key
    real(dp), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_doubles(analysis, key, [value], stat, errmsg)
  end subroutine

  subroutine set_integers(analysis, key, value, stat, errmsg)
    type(sq_analysis), intent(inout) :: analysis
    character(*), intent(in) :: key
    integer, intent(in) :: value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_doubles(analysis, key, real(value, dp), stat, errmsg)
  end subroutine

  subroutine set_integer(analysis, key, value, stat, errmsg)
    type(sq_analysis), intent(inout) :: analysis
    character(*), intent(in) :: key
    integer, intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call set_integers(analysis, key, [value], stat, errmsg)
  end subroutine

  subroutine sq_analysis_report(analysis, report, stat, errmsg)
    type(sq_analysis), intent(in) :: analysis
    type(sq_report), intent(out) :: report
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call done%need('analysis', analysis)
    if (done%ok()) done%status = c_sq_analysis_report(address_of(analysis), done%made, done%error)
    call done%deliver(report, REPORT_KIND, stat, errmsg)
  end subroutine

  subroutine sq_sums_create(analysis, sums, options, stat, errmsg)
    type(sq_analysis), intent(in) :: analysis
    type(sq_sums), intent(out) :: sums
    type(sq_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call begin(done, options)
    call done%need('analysis', analysis)
    if (done%ok()) done%status = c_sq_sums_create(address_of(analysis), done%options, done%made, &
      done%error)
    call done%deliver(sums, SUMS_KIND, stat, errmsg)
  end subroutine

  ! The numbers that `sq_sums_add` takes for the cells of a column of text.
  subroutine sq_sums_text_codes(sums, source, column, cells, codes, stat, errmsg)
    type(sq_sums), intent(in) :: sums
    character(*), intent(in) :: source, column, cells(:)
    integer, allocatable, intent(out) :: codes(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    character(kind=c_char), allocatable, target :: letters(:, :)
    type(c_ptr), allocatable :: addresses(:)
    integer(i32), allocatable :: found(:)
    call done%need('sums', sums)
    call c_texts(cells, letters, addresses)
    call done%make(found, size(cells, kind=i64))
    if (done%ok()) done%status = c_sq_sums_text_codes(address_of(sums), c_text(source), &
      c_text(column), addresses, size(cells, kind=i64), found, done%error)
    call done%widen(found, codes)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine sq_sums_add(sums, source, rows, column_names, options, stat, errmsg)
    type(sq_sums), intent(inout) :: sums
    character(*), intent(in) :: source, column_names(:)
    real(dp), intent(in) :: rows(:, :)
    type(sq_options), intent(in), optional :: options
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    character(kind=c_char), allocatable, target :: letters(:, :)
    type(c_ptr), allocatable :: addresses(:)
    integer(i64) :: n
    call begin(done, options)
    call done%need('sums', sums)
    call done%need_length('column_names', size(column_names, kind=i64), size(rows, 2, i64))
    call c_texts(column_names, letters, addresses)
    n = size(rows, 1, i64)
    if (done%ok()) done%status = c_sq_sums_add(address_of(sums), c_text(source), rows, n, &
      size(rows, 2, i64), 1_i64, n, addresses, done%options, done%error)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine sq_sums_add_histogram(sums, source, edges, yields, variances, stat, errmsg)
    type(sq_sums), intent(inout) :: sums
    character(*), intent(in) :: source
    real(dp), intent(in) :: edges(:), yields(:)
    real(dp), intent(in), optional :: variances(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    real(dp), allocatable, target :: copy(:)
    type(c_ptr) :: address
    integer(i64) :: n
    n = size(yields, kind=i64)
    call done%need('sums', sums)
    call done%need_length('edges', size(edges, kind=i64), n + 1)
    if (present(variances)) call done%need_length('variances', size(variances, kind=i64), n)
    call done%copy_weights(variances, n, copy, address)
    if (done%ok()) done%status = c_sq_sums_add_histogram(address_of(sums), c_text(source), edges, &
      yields, address, n, done%error)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine sq_sums_merge(sums, other, stat, errmsg)
    type(sq_sums), intent(inout) :: sums
    type(sq_sums), intent(in) :: other
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call done%need('sums', sums)
    call done%need('other', other)
    if (done%ok()) done%status = c_sq_sums_merge(address_of(sums), address_of(other), done%error)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine sq_sums_to_bytes(sums, bytes, stat, errmsg)
    type(sq_sums), intent(in) :: sums
    integer(c_int8_t), allocatable, intent(out), target :: bytes(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    integer(i64) :: n
    integer :: allocation
    call done%need('sums', sums)
    if (done%ok()) done%status = c_sq_sums_to_bytes(address_of(sums), c_null_ptr, 0_i64, n, &
      done%error)
    if (done%ok()) then
      allocate (bytes(n), stat=allocation)
      if (allocation /= 0) call done%fail(SQ_OUT_OF_MEMORY, 'out of memory')
    end if
    if (done%ok()) done%status = c_sq_sums_to_bytes(address_of(sums), c_loc(bytes), &
      size(bytes, kind=i64), n, done%error)
    if (allocated(bytes) .and. .not. done%ok()) deallocate (bytes)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine sq_sums_merge_bytes(sums, bytes, stat, errmsg)
    type(sq_sums), intent(inout) :: sums
    integer(c_int8_t), intent(in), contiguous, target :: bytes(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    type(c_ptr) :: address
    call done%need('sums', sums)
    address = c_null_ptr
    if (size(bytes, kind=i64) > 0) address = c_loc(bytes)
    if (done%ok()) done%status = c_sq_sums_merge_bytes(address_of(sums), address, &
      size(bytes, kind=i64), done%error)
    call done%finish(stat, errmsg)
  end subroutine
end module
