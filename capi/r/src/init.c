#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include "entries.h"

// void (*)(void) is the type that any function pointer may pass through.
#define REGISTER_ENTRY(name, count) \
  {#name, (DL_FUNC)(void (*)(void))(name), count},

attribute_visible void R_init_scorequant(DllInfo* library) {
  static const R_CallMethodDef kEntries[] = {
      FOR_EACH_ENTRY(REGISTER_ENTRY){NULL, NULL, 0}};
  R_registerRoutines(library, NULL, kEntries, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
}
