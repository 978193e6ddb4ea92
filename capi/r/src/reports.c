// Reports as named lists. A field with no value is NA if it is a single value,
// and otherwise NULL.

#include <limits.h>
#include <math.h>

#include "entries.h"

static SEXP ListOf(const sq_report* report);

// R's integers are narrower than the library's, so large ones become doubles.
static SEXP IntsOf(const int64_t* values, R_xlen_t count) {
  SEXP result = PROTECT(Rf_allocVector(REALSXP, count));
  double largest = 0;
  for (R_xlen_t i = 0; i < count; ++i) {
    REAL(result)[i] = (double)values[i];
    largest = fmax(largest, fabs(REAL(result)[i]));
  }
  if (largest <= INT_MAX) result = Rf_coerceVector(result, INTSXP);
  UNPROTECT(1);
  return result;
}

static SEXP StringsOf(const char* const* values, R_xlen_t count) {
  SEXP result = PROTECT(Rf_allocVector(STRSXP, count));
  for (R_xlen_t i = 0; i < count; ++i) {
    SET_STRING_ELT(result, i, Rf_mkCharCE(values[i], CE_UTF8));
  }
  UNPROTECT(1);
  return result;
}

static SEXP ChildOf(const sq_report* report, const char* name,
                    int64_t position) {
  const sq_report* child = NULL;
  sq_error error;
  sq_report_child(report, name, position, &child, &error);
  Check(&error);
  return ListOf(child);
}

static SEXP ChildrenOf(const sq_report* report, const char* name,
                       int64_t count) {
  SEXP children = PROTECT(Rf_allocVector(VECSXP, count));
  for (int64_t i = 0; i < count; ++i) {
    SET_VECTOR_ELT(children, i, ChildOf(report, name, i));
  }
  UNPROTECT(1);
  return children;
}

static SEXP Missing(int32_t type) {
  if (type == SQ_TYPE_INT) return Rf_ScalarInteger(NA_INTEGER);
  if (type == SQ_TYPE_DOUBLE) return Rf_ScalarReal(NA_REAL);
  return type == SQ_TYPE_STRING ? Rf_ScalarString(NA_STRING) : R_NilValue;
}

static SEXP FieldOf(const sq_report* report, const char* name, int32_t type) {
  int64_t rows = 0;
  int64_t columns = 0;
  sq_error error;
  if (sq_report_shape(report, name, &rows, &columns, &error) ==
      SQ_NOT_AVAILABLE) {
    return Missing(type);
  }
  Check(&error);
  SEXP result = R_NilValue;
  switch (type) {
    case SQ_TYPE_INT:
    case SQ_TYPE_INTS: {
      int64_t* values = (int64_t*)R_alloc(rows, sizeof(int64_t));
      if (type == SQ_TYPE_INT) {
        sq_report_int(report, name, values, &error);
      } else {
        sq_report_ints(report, name, values, rows, &error);
      }
      Check(&error);
      return IntsOf(values, rows);
    }
    case SQ_TYPE_STRING:
    case SQ_TYPE_STRINGS: {
      const char** values = (const char**)R_alloc(rows, sizeof(char*));
      if (type == SQ_TYPE_STRING) {
        sq_report_string(report, name, values, &error);
      } else {
        sq_report_strings(report, name, values, rows, &error);
      }
      Check(&error);
      return StringsOf(values, rows);
    }
    case SQ_TYPE_DOUBLE:
      result = Rf_allocVector(REALSXP, 1);
      sq_report_double(report, name, REAL(result), &error);
      break;
    case SQ_TYPE_DOUBLES:
      result = Rf_allocVector(REALSXP, rows);
      sq_report_doubles(report, name, REAL(result), rows, &error);
      break;
    case SQ_TYPE_MATRIX:
      result = Rf_allocMatrix(REALSXP, (int)rows, (int)columns);
      sq_report_matrix(report, name, MATRIX(result), &error);
      break;
    case SQ_TYPE_REPORT:
      return ChildOf(report, name, 0);
    case SQ_TYPE_REPORTS:
      return ChildrenOf(report, name, rows);
    default:  // A type from a later version of the library.
      break;
  }
  Check(&error);
  return result;
}

static SEXP ListOf(const sq_report* report) {
  int64_t count = 0;
  sq_error error;
  sq_report_field_count(report, &count, &error);
  Check(&error);
  const char** names = (const char**)R_alloc(count, sizeof(char*));
  const char** descriptions = (const char**)R_alloc(count, sizeof(char*));
  SEXP list = PROTECT(Rf_allocVector(VECSXP, count));
  for (int64_t i = 0; i < count; ++i) {
    int32_t type = 0;
    sq_report_field(report, i, &names[i], &type, &descriptions[i], &error);
    Check(&error);
    SET_VECTOR_ELT(list, i, FieldOf(report, names[i], type));
  }
  Rf_setAttrib(list, R_NamesSymbol, PROTECT(StringsOf(names, count)));
  SEXP described = PROTECT(StringsOf(descriptions, count));
  Rf_setAttrib(list, Rf_install("descriptions"), described);
  UNPROTECT(3);
  return list;
}

SEXP TakeReport(SEXP owner, sq_report* report, const sq_error* error,
                SEXP options) {
  R_SetExternalPtrAddr(owner, report);
  CheckCall(error, options);
  SEXP list = ListOf(report);
  Release(owner);
  return list;
}

static SEXP LibraryReport(int32_t (*describe)(sq_report**, sq_error*)) {
  SEXP owner = PROTECT(NewOwner(kReport, R_NilValue));
  sq_report* report = NULL;
  sq_error error;
  describe(&report, &error);
  SEXP list = TakeReport(owner, report, &error, R_NilValue);
  UNPROTECT(1);
  return list;
}

SEXP Version(void) { return Utf8String(sq_version()); }
SEXP BuildInfo(void) { return LibraryReport(sq_build_info); }
SEXP OptionList(void) { return LibraryReport(sq_option_list); }
