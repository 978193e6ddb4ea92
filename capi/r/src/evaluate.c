// What given bins keep, and the certificates.

#include "entries.h"

SEXP InformationReport(SEXP table, SEXP labels, SEXP n_bins, SEXP options) {
  RETURN_REPORT(options, sq_information_report, HandleOf(table, kTable),
                LABELS(labels), Rf_asInteger(n_bins),
                HandleOf(options, kOptions));
}

SEXP TemplatesReport(SEXP table, SEXP labels, SEXP n_bins, SEXP options) {
  RETURN_REPORT(options, sq_templates_report, HandleOf(table, kTable),
                LABELS(labels), Rf_asInteger(n_bins),
                HandleOf(options, kOptions));
}

SEXP CertifyLabels(SEXP table, SEXP labels, SEXP n_bins, SEXP options) {
  RETURN_REPORT(options, sq_certify_labels, HandleOf(table, kTable),
                LABELS(labels), Rf_asInteger(n_bins),
                HandleOf(options, kOptions));
}

SEXP CertifyCeiling(SEXP table, SEXP n_bins, SEXP options) {
  RETURN_REPORT(options, sq_certify_ceiling, HandleOf(table, kTable),
                Rf_asInteger(n_bins), HandleOf(options, kOptions));
}

SEXP CertifyOptimum(SEXP table, SEXP n_bins, SEXP options) {
  RETURN_REPORT(options, sq_certify_optimum, HandleOf(table, kTable),
                Rf_asInteger(n_bins), HandleOf(options, kOptions));
}

SEXP FractionalReport(SEXP table, SEXP shares, SEXP options) {
  RETURN_REPORT(options, sq_fractional_information_report,
                HandleOf(table, kTable), MATRIX(shares),
                HandleOf(options, kOptions));
}

SEXP RetentionCi(SEXP table, SEXP labels, SEXP n_bins, SEXP level,
                 SEXP options) {
  RETURN_REPORT(options, sq_retention_ci, HandleOf(table, kTable),
                LABELS(labels), Rf_asInteger(n_bins), Rf_asReal(level),
                HandleOf(options, kOptions));
}

SEXP LabelsEvaluate(SEXP table, SEXP labels, SEXP n_bins, SEXP truth,
                    SEXP level, SEXP options) {
  RETURN_REPORT(options, sq_labels_evaluate, HandleOf(table, kTable),
                LABELS(labels), Rf_asInteger(n_bins), HandleOf(truth, kTable),
                Rf_asReal(level), HandleOf(options, kOptions));
}

SEXP RuleEvaluate(SEXP rule, SEXP table, SEXP truth, SEXP level, SEXP options) {
  RETURN_REPORT(options, sq_rule_evaluate, HandleOf(rule, kRule),
                HandleOf(table, kTable), HandleOf(truth, kTable),
                Rf_asReal(level), HandleOf(options, kOptions));
}

SEXP LabelsCompare(SEXP table, SEXP a, SEXP b, SEXP n_bins, SEXP level,
                   SEXP options) {
  if (XLENGTH(a) != XLENGTH(b)) {
    Rf_errorcall(R_NilValue, "a and b have different numbers of labels");
  }
  RETURN_REPORT(options, sq_labels_compare, HandleOf(table, kTable), INTEGER(a),
                LABELS(b), INTEGER_ELT(n_bins, 0), INTEGER_ELT(n_bins, 1),
                Rf_asReal(level), HandleOf(options, kOptions));
}

SEXP RulesCompare(SEXP a, SEXP b, SEXP table, SEXP level, SEXP options) {
  RETURN_REPORT(options, sq_rule_compare, HandleOf(a, kRule),
                HandleOf(b, kRule), HandleOf(table, kTable), Rf_asReal(level),
                HandleOf(options, kOptions));
}
