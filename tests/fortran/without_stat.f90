! Must stop, with the library's message.
program without_stat
  use scorequant
  implicit none
  type(sq_options) :: options
  call options%set('sead', 1)
end program
