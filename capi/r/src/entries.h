// The functions that R calls, each with its number of arguments. One list both
// declares and registers them, so a wrong count does not compile.

#ifndef SCOREQUANT_R_ENTRIES_H_
#define SCOREQUANT_R_ENTRIES_H_

#include "glue.h"

#define FOR_EACH_ENTRY(X)      \
  X(OptionsCreate, 2)          \
  X(OptionsSet, 4)             \
  X(OptionsAddRule, 2)         \
  X(MatchNames, 4)             \
  X(MatchClasses, 2)           \
  X(Version, 0)                \
  X(BuildInfo, 0)              \
  X(OptionList, 0)             \
  X(TableCreate, 3)            \
  X(TableFromTransform, 4)     \
  X(TableReport, 2)            \
  X(TableRows, 3)              \
  X(TableSplit, 4)             \
  X(TableOrigin, 2)            \
  X(TableTransform, 1)         \
  X(Ratios, 3)                 \
  X(MixtureScores, 3)          \
  X(IntensityScores, 3)        \
  X(CentralScores, 4)          \
  X(RatioClosure, 3)           \
  X(TransformCreate, 2)        \
  X(TransformReport, 1)        \
  X(TransformApply, 3)         \
  X(EfficientScores, 4)        \
  X(Quadrature, 5)             \
  X(PartitionCreate, 3)        \
  X(PartitionLabels, 2)        \
  X(PartitionReport, 1)        \
  X(PartitionRule, 1)          \
  X(Sweep, 5)                  \
  X(RuleLoad, 1)               \
  X(RuleSave, 2)               \
  X(RuleToJson, 1)             \
  X(RuleFromJson, 1)           \
  X(RuleReport, 1)             \
  X(RuleTransform, 1)          \
  X(RuleExport, 2)             \
  X(RuleLabels, 4)             \
  X(RulePredict, 3)            \
  X(InformationReport, 4)      \
  X(TemplatesReport, 4)        \
  X(CertifyLabels, 4)          \
  X(CertifyCeiling, 3)         \
  X(CertifyOptimum, 3)         \
  X(FractionalReport, 3)       \
  X(RetentionCi, 5)            \
  X(LabelsEvaluate, 6)         \
  X(RuleEvaluate, 5)           \
  X(LabelsCompare, 6)          \
  X(RulesCompare, 5)           \
  X(AccumulatorCreate, 3)      \
  X(AccumulatorAdd, 4)         \
  X(AccumulatorMerge, 2)       \
  X(AccumulatorRewind, 1)      \
  X(AccumulatorInformation, 1) \
  X(AccumulatorTemplates, 1)   \
  X(AccumulatorEvaluate, 2)    \
  X(AnalysisCreate, 0)         \
  X(AnalysisAdd, 2)            \
  X(AnalysisSet, 3)            \
  X(AnalysisReport, 1)         \
  X(SumsCreate, 2)             \
  X(SumsTextCodes, 4)          \
  X(SumsAdd, 5)                \
  X(SumsAddHistogram, 5)       \
  X(SumsMerge, 2)              \
  X(SumsToBytes, 1)            \
  X(SumsRelease, 1)            \
  X(DesignCreate, 3)           \
  X(DesignFromEdges, 3)        \
  X(DesignFromRules, 3)        \
  X(DesignNextPass, 1)         \
  X(DesignResume, 3)           \
  X(DesignChannelRule, 2)      \
  X(DesignReport, 1)           \
  X(DesignRule, 1)             \
  X(DesignWorkspace, 1)        \
  X(DesignCompare, 2)          \
  X(Rebin, 4)

#define ARGUMENTS_0 void
#define ARGUMENTS_1 SEXP
#define ARGUMENTS_2 SEXP, SEXP
#define ARGUMENTS_3 SEXP, SEXP, SEXP
#define ARGUMENTS_4 SEXP, SEXP, SEXP, SEXP
#define ARGUMENTS_5 SEXP, SEXP, SEXP, SEXP, SEXP
#define ARGUMENTS_6 SEXP, SEXP, SEXP, SEXP, SEXP, SEXP
#define DECLARE_ENTRY(name, count) SEXP name(ARGUMENTS_##count);

FOR_EACH_ENTRY(DECLARE_ENTRY)

#endif  // SCOREQUANT_R_ENTRIES_H_
