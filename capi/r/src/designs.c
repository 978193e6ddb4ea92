// Analyses, their sums and designs, and merged workspaces.

#include <string.h>

#include "entries.h"

static const char* TextOf(SEXP text) { return Utf8Of(STRING_ELT(text, 0)); }

SEXP AnalysisCreate(void) {
  SEXP owner = PROTECT(NewOwner(kAnalysis, R_NilValue));
  sq_analysis* analysis = NULL;
  sq_error error;
  sq_analysis_create(&analysis, &error);
  R_SetExternalPtrAddr(owner, analysis);
  Check(&error);
  UNPROTECT(1);
  return owner;
}

SEXP AnalysisAdd(SEXP analysis, SEXP part) {
  sq_error error;
  sq_analysis_add(HandleOf(analysis, kAnalysis), TextOf(part), &error);
  Check(&error);
  return R_NilValue;
}

// `values` are strings or doubles.
SEXP AnalysisSet(SEXP owner, SEXP key, SEXP values) {
  sq_analysis* analysis = HandleOf(owner, kAnalysis);
  sq_error error;
  if (Rf_isString(values)) {
    sq_analysis_set_strings(analysis, TextOf(key), Utf8List(values),
                            XLENGTH(values), &error);
  } else {
    sq_analysis_set_doubles(analysis, TextOf(key), REAL(values),
                            XLENGTH(values), &error);
  }
  Check(&error);
  return R_NilValue;
}

SEXP AnalysisReport(SEXP analysis) {
  RETURN_REPORT(R_NilValue, sq_analysis_report, HandleOf(analysis, kAnalysis));
}

SEXP SumsCreate(SEXP analysis, SEXP options) {
  RETURN_HANDLE(sq_sums, kSums, options, sq_sums_create,
                HandleOf(analysis, kAnalysis), HandleOf(options, kOptions));
}

SEXP SumsTextCodes(SEXP sums, SEXP source, SEXP column, SEXP cells) {
  SEXP codes = PROTECT(Rf_allocVector(INTSXP, XLENGTH(cells)));
  sq_error error;
  sq_sums_text_codes(HandleOf(sums, kSums), TextOf(source), TextOf(column),
                     Utf8List(cells), XLENGTH(cells), INTEGER(codes), &error);
  Check(&error);
  UNPROTECT(1);
  return codes;
}

SEXP SumsAdd(SEXP sums, SEXP source, SEXP rows, SEXP names, SEXP options) {
  sq_error error;
  sq_sums_add(HandleOf(sums, kSums), TextOf(source), MATRIX(rows),
              Utf8List(names), HandleOf(options, kOptions), &error);
  CheckCall(&error, options);
  return R_NilValue;
}

SEXP SumsAddHistogram(SEXP sums, SEXP source, SEXP edges, SEXP yields,
                      SEXP variances) {
  const R_xlen_t n_bins = XLENGTH(yields);
  sq_error error;
  sq_sums_add_histogram(HandleOf(sums, kSums), TextOf(source),
                        Doubles(edges, n_bins + 1, "edges"), REAL(yields),
                        Doubles(variances, n_bins, "variances"), n_bins,
                        &error);
  Check(&error);
  return R_NilValue;
}

// `other` is sums, or their bytes.
SEXP SumsMerge(SEXP sums, SEXP other) {
  sq_error error;
  if (TYPEOF(other) == RAWSXP) {
    sq_sums_merge_bytes(HandleOf(sums, kSums), RAW(other), XLENGTH(other),
                        &error);
  } else {
    sq_sums_merge(HandleOf(sums, kSums), HandleOf(other, kSums), &error);
  }
  Check(&error);
  return R_NilValue;
}

SEXP SumsToBytes(SEXP owner) {
  const sq_sums* sums = HandleOf(owner, kSums);
  int64_t count = 0;
  sq_error error;
  sq_sums_to_bytes(sums, NULL, 0, &count, &error);
  Check(&error);
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, count));
  sq_sums_to_bytes(sums, RAW(bytes), count, &count, &error);
  Check(&error);
  UNPROTECT(1);
  return bytes;
}

// R's collector does not see how large sums are.
SEXP SumsRelease(SEXP sums) {
  if (HandleOf(sums, kSums) != NULL) Release(sums);
  return R_NilValue;
}

SEXP DesignCreate(SEXP sums, SEXP n_bins, SEXP options) {
  RETURN_HANDLE(sq_design, kDesign, options, sq_design_create,
                HandleOf(sums, kSums), Rf_asInteger(n_bins),
                HandleOf(options, kOptions));
}

SEXP DesignFromEdges(SEXP sums, SEXP edges, SEXP options) {
  RETURN_HANDLE(sq_design, kDesign, options, sq_design_from_edges,
                HandleOf(sums, kSums), REAL(edges), XLENGTH(edges),
                HandleOf(options, kOptions));
}

SEXP DesignFromRules(SEXP sums, SEXP owners, SEXP options) {
  const R_xlen_t count = XLENGTH(owners);
  const sq_rule** rules = (const sq_rule**)R_alloc(count, sizeof(void*));
  for (R_xlen_t i = 0; i < count; ++i) {
    rules[i] = HandleOf(VECTOR_ELT(owners, i), kRule);
  }
  RETURN_HANDLE(sq_design, kDesign, options, sq_design_from_rule,
                HandleOf(sums, kSums), rules, count,
                HandleOf(options, kOptions));
}

// R's NULL if the design is finished.
SEXP DesignNextPass(SEXP design) {
  SEXP owner = PROTECT(NewOwner(kSums, R_NilValue));
  sq_sums* sums = NULL;
  sq_error error;
  sq_design_next_pass(HandleOf(design, kDesign), &sums, &error);
  R_SetExternalPtrAddr(owner, sums);
  Check(&error);
  UNPROTECT(1);
  return sums == NULL ? R_NilValue : owner;
}

SEXP DesignResume(SEXP design, SEXP sums, SEXP options) {
  RETURN_HANDLE(sq_design, kDesign, options, sq_design_resume,
                HandleOf(design, kDesign), HandleOf(sums, kSums),
                HandleOf(options, kOptions));
}

SEXP DesignReport(SEXP design) {
  RETURN_REPORT(R_NilValue, sq_design_report, HandleOf(design, kDesign));
}

SEXP DesignRule(SEXP design) {
  RETURN_HANDLE(sq_rule, kRule, R_NilValue, sq_design_rule,
                HandleOf(design, kDesign));
}

SEXP DesignChannelRule(SEXP design, SEXP channel) {
  RETURN_HANDLE(sq_rule, kRule, R_NilValue, sq_design_channel_rule,
                HandleOf(design, kDesign), TextOf(channel));
}

SEXP DesignWorkspace(SEXP design) {
  const char* text = NULL;
  sq_error error;
  sq_design_workspace(HandleOf(design, kDesign), &text, &error);
  Check(&error);
  return Utf8String(text);
}

SEXP DesignCompare(SEXP a, SEXP b) {
  RETURN_REPORT(R_NilValue, sq_design_compare, HandleOf(a, kDesign),
                HandleOf(b, kDesign));
}

// Each workspace is one string; `validation` may be R's NULL.
SEXP Rebin(SEXP workspace, SEXP validation, SEXP n_bins, SEXP options) {
  const char* text = TextOf(workspace);
  const char* other = Rf_isNull(validation) ? NULL : TextOf(validation);
  RETURN_REPORT(options, sq_rebin, text, (int64_t)strlen(text), other,
                other == NULL ? 0 : (int64_t)strlen(other),
                Rf_asInteger(n_bins), HandleOf(options, kOptions));
}
