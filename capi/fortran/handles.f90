! Shared ownership of the library's objects.
!
! Assignment counts a new owner, and finalization drops one. But Fortran also
! copies bits unseen (source=, array constructors, function results), and
! compilers differ on which of those copies they finalize. So an owner's ticket
! notes its location, and a copy found elsewhere only borrows. A borrower that
! outlives the owners is empty instead of dangling.
!
! For a program, this means:
! - `allocate (b, source=a)` only borrows.
! - Assignment is defined, so it does not allocate its left side. With gfortran
!   12 that also goes for `a = [a, x]` on types that contain handles.
! - A statement keeps the latest handle that a function returned to it until it
!   runs again. To free a large table at once, return it through an argument.
! - An object that is moved by an overlapping array assignment stays valid, but
!   may not be freed before the program ends.
! - To share handles between OpenMP threads, compile this with -fopenmp too.
module scorequant_handles
  use scorequant_c
  use scorequant_ledgers
  implicit none
  private
  public :: handle, adopt, adopt_part, share, note_use, address_of, extent_of, expired, shared
  public :: OPTIONS_KIND, TABLE_KIND, TRANSFORM_KIND, PARTITION_KIND, RULE_KIND
  public :: ACCUMULATOR_KIND, REPORT_KIND, ANALYSIS_KIND, SUMS_KIND, DESIGN_KIND

  type :: handle
    private
    type(ledger), pointer :: ledger => null()
    type(ticket), pointer :: ticket => null()
    integer(c_int64_t) :: generation = 0, ticket_generation = 0
    type(c_ptr) :: address = c_null_ptr  ! The object, or a report inside it.
  contains
    procedure, non_overridable :: is_empty, free
    final :: finalize
  end type

contains

  elemental logical function is_empty(self)
    class(handle), intent(in) :: self
    is_empty = .true.
    if (associated(self%ledger)) is_empty = self%ledger%generation /= self%generation
  end function

  ! True for a borrower whose owners are gone.
  pure logical function expired(self)
    class(handle), intent(in) :: self
    expired = associated(self%ledger) .and. self%is_empty()
  end function

  ! True unless this is the only owner.
  logical function shared(self)
    class(handle), intent(in), target :: self
    shared = .true.
    if (owns(self)) shared = self%ledger%owners > 1
  end function

  logical function owns(self)
    class(handle), intent(in), target :: self
    owns = associated(self%ticket)
    if (owns) owns = self%ticket%generation == self%ticket_generation &
      .and. c_associated(self%ticket%owner, c_loc(self%generation))
  end function

  subroutine note_use(self)
    class(handle), intent(in), target :: self
    if (.not. associated(self%ticket)) return
    if (.not. owns(self)) call note_copy(self%ticket, self%ticket_generation, c_loc(self%generation))
  end subroutine

  ! NULL if the handle is absent or empty.
  type(c_ptr) function address_of(self)
    class(handle), intent(in), optional :: self
    address_of = c_null_ptr
    if (.not. present(self)) return
    if (.not. self%is_empty()) address_of = self%address
  end function

  pure integer(c_int64_t) function extent_of(self, axis)
    class(handle), intent(in) :: self
    integer, intent(in) :: axis
    extent_of = 0
    if (.not. self%is_empty()) extent_of = self%ledger%extents(axis)
  end function

  ! Makes self the first owner of the object, or empty if that is NULL.
  subroutine adopt(self, kind, object, extents)
    class(handle), intent(inout), target :: self
    integer, intent(in) :: kind
    type(c_ptr), intent(in) :: object
    integer(c_int64_t), intent(in), optional :: extents(2)
    type(ledger), pointer :: fresh
    call self%free()
    if (.not. c_associated(object)) return
    fresh => new_ledger(kind, object)
    if (present(extents)) fresh%extents = extents
    call join(self, fresh, object)
  end subroutine

  ! Makes self an owner of `whole` that stands for the part at `address`.
  subroutine adopt_part(self, whole, address)
    class(handle), intent(inout), target :: self
    class(handle), intent(in) :: whole
    type(c_ptr), intent(in) :: address
    call join(self, whole%ledger, address)
  end subroutine

  ! Counts the new ledger before leaving the old, since they may be the same.
  subroutine join(self, joined, address)
    class(handle), intent(inout), target :: self
    type(ledger), pointer, intent(in) :: joined
    type(c_ptr), value :: address
    type(ticket), pointer :: fresh
    fresh => new_ticket(joined, c_loc(self%generation))
    call self%free()
    self%ticket => fresh
    self%ticket_generation = fresh%generation
    self%ledger => fresh%ledger
    self%generation = fresh%ledger%generation
    self%address = address
  end subroutine

  ! Assignment. Each type binds it itself, since gfortran overlooks an inherited
  ! assignment when it copies a component.
  subroutine share(self, other)
    class(handle), intent(inout), target :: self
    class(handle), intent(in) :: other
    call note_use(other)
    if (other%is_empty()) then
      call self%free()
      ! An expired copy of options must not pass for the default options.
      self%ledger => other%ledger
      self%generation = other%generation
    else
      call join(self, other%ledger, other%address)
    end if
  end subroutine

  ! Leaves this variable empty. The object goes with its last owner.
  impure elemental subroutine free(self)
    class(handle), intent(inout), target :: self
    if (owns(self)) call withdraw(self%ticket)
    nullify (self%ledger, self%ticket)
  end subroutine

  impure elemental subroutine finalize(self)
    type(handle), intent(inout), target :: self
    call free(self)
  end subroutine
end module
