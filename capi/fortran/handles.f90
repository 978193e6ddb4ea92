! Shared ownership of the library's objects.
!
! Assignment counts a new owner, and finalization drops one. But Fortran also
! copies bits unseen (source=, array constructors, function results), and
! compilers differ on which of those copies they finalize. So an owner notes its
! own location, and a copy found elsewhere only borrows. Ledgers are reused and
! never deallocated, so a borrower that outlives the owners can still read its
! ledger, finds a later generation there, and is empty instead of dangling.
module scorequant_handles
  use scorequant_c
  implicit none
  private
  public :: handle, adopt, adopt_part, share, address_of, extent_of, expired, shared
  public :: OPTIONS_KIND, TABLE_KIND, TRANSFORM_KIND, PARTITION_KIND, RULE_KIND
  public :: ACCUMULATOR_KIND, REPORT_KIND

  enum, bind(c)
    enumerator :: OPTIONS_KIND, TABLE_KIND, TRANSFORM_KIND, PARTITION_KIND
    enumerator :: RULE_KIND, ACCUMULATOR_KIND, REPORT_KIND
  end enum

  type :: ledger
    type(c_ptr) :: object = c_null_ptr
    integer :: kind = 0
    integer(c_int64_t) :: owners = 0, generation = 0
    integer(c_int64_t) :: extents(2) = 0  ! This rank's rows, and the columns.
    type(ledger), pointer :: next_spare => null()
  end type

  type :: handle
    private
    type(ledger), pointer :: ledger => null()
    integer(c_int64_t) :: generation = 0
    type(c_ptr) :: address = c_null_ptr  ! The object, or a report inside it.
    type(c_ptr) :: location = c_null_ptr
  contains
    procedure, non_overridable :: is_empty, free
    final :: finalize
  end type

  type(ledger), pointer :: spares => null()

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
    owns = c_associated(self%location, c_loc(self%generation)) .and. .not. self%is_empty()
  end function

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
    !$omp critical (scorequant_ledgers)
    if (.not. associated(spares)) allocate (spares)
    fresh => spares
    spares => fresh%next_spare
    !$omp end critical (scorequant_ledgers)
    fresh%object = object
    fresh%kind = kind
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
  subroutine join(self, new_ledger, address)
    class(handle), intent(inout), target :: self
    type(ledger), pointer, intent(in) :: new_ledger
    type(c_ptr), value :: address
    type(ledger), pointer :: joined
    joined => new_ledger
    !$omp critical (scorequant_ledgers)
    joined%owners = joined%owners + 1
    !$omp end critical (scorequant_ledgers)
    call self%free()
    self%ledger => joined
    self%generation = joined%generation
    self%address = address
    self%location = c_loc(self%generation)
  end subroutine

  ! Assignment. Each type binds it itself, since gfortran overlooks an inherited
  ! assignment when it copies a component.
  subroutine share(self, other)
    class(handle), intent(inout), target :: self
    class(handle), intent(in) :: other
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
    if (owns(self)) then
      !$omp critical (scorequant_ledgers)
      self%ledger%owners = self%ledger%owners - 1
      if (self%ledger%owners == 0) then
        call destroy(self%ledger%kind, self%ledger%object)
        self%ledger%generation = self%ledger%generation + 1
        self%ledger%next_spare => spares
        spares => self%ledger
      end if
      !$omp end critical (scorequant_ledgers)
    end if
    nullify (self%ledger)
    self%location = c_null_ptr
  end subroutine

  impure elemental subroutine finalize(self)
    type(handle), intent(inout), target :: self
    call free(self)
  end subroutine

  subroutine destroy(kind, object)
    integer, intent(in) :: kind
    type(c_ptr), intent(in) :: object
    select case (kind)
    case (OPTIONS_KIND); call c_sq_options_destroy(object)
    case (TABLE_KIND); call c_sq_table_destroy(object)
    case (TRANSFORM_KIND); call c_sq_transform_destroy(object)
    case (PARTITION_KIND); call c_sq_partition_destroy(object)
    case (RULE_KIND); call c_sq_rule_destroy(object)
    case (ACCUMULATOR_KIND); call c_sq_accumulator_destroy(object)
    case (REPORT_KIND); call c_sq_report_destroy(object)
    end select
  end subroutine
end module
