! Reports, whose fields are read by name.
module scorequant_reports
  use scorequant_c
  use scorequant_constants
  use scorequant_handles
  use scorequant_outcomes
  use scorequant_records, only: no_value
  use scorequant_text
  implicit none
  private
  public :: sq_report, sq_field, sq_version, sq_build_info, sq_option_list

  type, extends(handle) :: sq_report
  contains
    procedure, private :: assign_report
    generic :: assignment(=) => assign_report
    procedure :: has, number, text, fields, json
    procedure, private :: get_int32, get_int64, get_double, get_string, get_matrix
    procedure, private :: get_int32s, get_int64s, get_doubles, get_strings, get_child, get_children
    generic :: get => get_int32, get_int64, get_double, get_string, get_matrix, &
      get_int32s, get_int64s, get_doubles, get_strings, get_child, get_children
  end type

  type :: sq_field
    character(:), allocatable :: name, description
    integer :: type  ! One of SQ_TYPE_*.
  end type

contains

  impure elemental subroutine assign_report(self, other)
    class(sq_report), intent(inout) :: self
    type(sq_report), intent(in) :: other
    call share(self, other)
  end subroutine

  function sq_version() result(version)
    character(:), allocatable :: version
    call copy_text(c_sq_version(), version)
  end function

  subroutine sq_build_info(report, stat, errmsg)
    type(sq_report), intent(out) :: report
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    done%status = c_sq_build_info(done%made, done%error)
    call done%deliver(report, REPORT_KIND, stat, errmsg)
  end subroutine

  subroutine sq_option_list(report, stat, errmsg)
    type(sq_report), intent(out) :: report
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    done%status = c_sq_option_list(done%made, done%error)
    call done%deliver(report, REPORT_KIND, stat, errmsg)
  end subroutine

  ! Fails unless the report has the field, with a value.
  subroutine measure(self, name, n_rows, n_columns, done)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(out) :: n_rows, n_columns
    type(outcome), intent(inout) :: done
    call done%need('report', self)
    if (done%ok()) done%status = c_sq_report_shape(address_of(self), c_text(name), &
      n_rows, n_columns, done%error)
  end subroutine

  ! Whether there is such a field, with a value.
  logical function has(self, name)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    type(outcome) :: done
    integer(i64) :: n_rows, n_columns
    call measure(self, name, n_rows, n_columns, done)
    has = done%ok()
  end function

  ! For use in expressions. Having no `stat`, these two stop at a wrong name.
  ! A field with no value gives NaN, or no text.
  real(dp) function number(self, name)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer :: stat
    call self%get(name, number, stat)
    if (stat /= SQ_OK .and. stat /= SQ_NOT_AVAILABLE) call self%get(name, number)
  end function

  function text(self, name)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    character(:), allocatable :: text
    integer :: stat
    call self%get(name, text, stat)
    if (stat /= SQ_OK .and. stat /= SQ_NOT_AVAILABLE) call self%get(name, text)
    if (stat /= SQ_OK) text = ''
  end function

  subroutine fields(self, list, stat, errmsg)
    class(sq_report), intent(in) :: self
    type(sq_field), allocatable, intent(out) :: list(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    type(c_ptr) :: name, description
    integer(i64) :: count, i
    integer(i32) :: type
    call done%need('report', self)
    if (done%ok()) done%status = c_sq_report_field_count(address_of(self), count, done%error)
    if (done%ok()) then
      allocate (list(count))
      do i = 1, count
        done%status = c_sq_report_field(address_of(self), i - 1, name, type, description, done%error)
        if (.not. done%ok()) exit
        call copy_text(name, list(i)%name)
        call copy_text(description, list(i)%description)
        list(i)%type = type
      end do
    end if
    call done%finish(stat, errmsg)
  end subroutine

  subroutine json(self, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(:), allocatable, intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call done%need('report', self)
    if (done%ok()) done%status = c_sq_report_json(address_of(self), done%made, done%error)
    if (done%ok()) call copy_text(done%made, value)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine check_narrowing(values, done)
    integer(i64), intent(in) :: values(:)
    type(outcome), intent(inout) :: done
    if (any(abs(values) > huge(1_i32))) call done%fail(SQ_WRONG_TYPE, 'the field needs integer(int64)')
  end subroutine

  subroutine read_int(self, name, value, done)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(out) :: value
    type(outcome), intent(inout) :: done
    value = 0
    call done%need('report', self)
    if (done%ok()) done%status = c_sq_report_int(address_of(self), c_text(name), value, done%error)
  end subroutine

  subroutine read_ints(self, name, value, done)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), allocatable, intent(out) :: value(:)
    type(outcome), intent(inout) :: done
    integer(i64) :: n, n_columns
    call measure(self, name, n, n_columns, done)
    if (.not. done%ok()) return
    allocate (value(n))
    done%status = c_sq_report_ints(address_of(self), c_text(name), value, n, done%error)
    if (.not. done%ok()) deallocate (value)
  end subroutine

  subroutine get_int32(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer(i32), intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    integer(i64) :: wide
    call read_int(self, name, wide, done)
    call check_narrowing([wide], done)
    value = int(merge(wide, 0_i64, done%ok()), i32)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine get_int64(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call read_int(self, name, value, done)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine get_double(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    real(dp), intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call done%need('report', self)
    if (done%ok()) done%status = c_sq_report_double(address_of(self), c_text(name), value, done%error)
    if (.not. done%ok()) value = no_value()
    call done%finish(stat, errmsg)
  end subroutine

  subroutine get_string(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    character(:), allocatable, intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call done%need('report', self)
    if (done%ok()) done%status = c_sq_report_string(address_of(self), c_text(name), done%made, done%error)
    if (done%ok()) call copy_text(done%made, value)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine get_int32s(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer(i32), allocatable, intent(out) :: value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    integer(i64), allocatable :: wide(:)
    call read_ints(self, name, wide, done)
    if (done%ok()) call check_narrowing(wide, done)
    if (done%ok()) value = int(wide, i32)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine get_int64s(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), allocatable, intent(out) :: value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call read_ints(self, name, value, done)
    call done%finish(stat, errmsg)
  end subroutine

  subroutine get_doubles(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    real(dp), allocatable, intent(out) :: value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    integer(i64) :: n, n_columns
    call measure(self, name, n, n_columns, done)
    call done%make(value, n)
    if (done%ok()) done%status = c_sq_report_doubles(address_of(self), c_text(name), value, n, done%error)
    call done%finish(stat, errmsg, vector=value)
  end subroutine

  subroutine get_strings(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    character(:), allocatable, intent(out) :: value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    type(c_ptr), allocatable :: addresses(:)
    integer(i64) :: n, n_columns
    call measure(self, name, n, n_columns, done)
    if (done%ok()) then
      allocate (addresses(n))
      done%status = c_sq_report_strings(address_of(self), c_text(name), addresses, n, done%error)
      if (done%ok()) call copy_texts(addresses, value)
    end if
    call done%finish(stat, errmsg)
  end subroutine

  subroutine get_matrix(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    real(dp), allocatable, intent(out) :: value(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    integer(i64) :: n, n_columns
    call measure(self, name, n, n_columns, done)
    call done%make(value, n, n_columns)
    if (done%ok()) done%status = c_sq_report_matrix(address_of(self), c_text(name), value, &
      n, n_columns, 1_i64, n, done%error)
    call done%finish(stat, errmsg, matrix=value)
  end subroutine

  ! A child keeps the whole report alive.
  subroutine read_child(self, name, position, child, done)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    integer(i64), intent(in) :: position
    type(sq_report), intent(inout) :: child
    type(outcome), intent(inout) :: done
    if (done%ok()) done%status = c_sq_report_child(address_of(self), c_text(name), position - 1, &
      done%made, done%error)
    if (done%ok()) call adopt_part(child, self, done%made)
  end subroutine

  subroutine get_child(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    type(sq_report), intent(out) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    call done%need('report', self)
    call read_child(self, name, 1_i64, value, done)
    call done%finish(stat, errmsg)
  end subroutine

  ! Not intent(out): for an allocatable array, gfortran 12 would skip finalization.
  subroutine get_children(self, name, value, stat, errmsg)
    class(sq_report), intent(in) :: self
    character(*), intent(in) :: name
    type(sq_report), allocatable, intent(inout) :: value(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: done
    type(sq_report), allocatable :: children(:)
    integer(i64) :: n, n_columns, i
    call measure(self, name, n, n_columns, done)
    if (done%ok()) then
      allocate (children(n))
      do i = 1, n
        call read_child(self, name, i, children(i), done)
      end do
    end if
    if (allocated(value)) deallocate (value)
    if (done%ok()) call move_alloc(children, value)
    call done%finish(stat, errmsg)
  end subroutine
end module
