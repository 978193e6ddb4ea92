# Joins the sorted ways to call each Fortran procedure into one signature. A call
# that only adds an argument to the one before shows that argument in brackets.

function finish() {
  if (signature != "") print "- `" signature ")`"
}

BEGIN { print "" }

{
  call = substr($0, 1, length($0) - 1)
  added = substr(call, length(before) + 1)
  if (NR > 1 && index(call, before) == 1 && (before ~ /\($/ ? added !~ /,/ : added ~ /^, [^,]*$/)) {
    sub(/[a-z0-9_]+/, "[&]", added)
    signature = signature added
  } else {
    finish()
    signature = call
  }
  before = call
}

END { finish() }
