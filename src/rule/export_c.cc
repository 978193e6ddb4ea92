#include "rule/export_c.h"

#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/json_writer.h"
#include "rule/export_transform.h"

namespace scorequant {
namespace {

// In these, '@' stands for the name.
constexpr std::string_view kOpening = R"(#ifndef @_SCOREQUANT_RULE_H_
#define @_SCOREQUANT_RULE_H_

#include <float.h>
#include <math.h>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || \
    defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "This rule needs exact arithmetic: compile it without -ffast-math."
#endif
#if DBL_MANT_DIG != 53 || (defined(__FLT_EVAL_METHOD__) && \
    (__FLT_EVAL_METHOD__ == 2 || __FLT_EVAL_METHOD__ < 0))
#error "This rule needs IEEE doubles: on x86, use -msse2 -mfpmath=sse."
#endif

#ifdef __cplusplus
#define @_WHOLE(value) static_cast<int>(value)
#else
#define @_WHOLE(value) ((int)(value))
#endif

)";

constexpr std::string_view kWithoutTransform = R"(
/* The inputs of this rule are its scores. */
static inline int @_predict(const double *scores) {
  return @_predict_scores(scores);
}
)";

void CheckIdentifier(std::string_view name) {
  const auto starts = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
  };
  const auto continues = [&](char c) {
    return starts(c) || (c >= '0' && c <= '9');
  };
  if (name.empty() || !starts(name.front()) ||
      !std::ranges::all_of(name, continues)) {
    Fail(Status::kInvalidArgument,
         "name must be a C identifier (ASCII letters, digits and _, and no "
         "digit first), but is '",
         name, "'");
  }
}

std::string WithName(std::string_view pattern, std::string_view name) {
  std::string text;
  for (const char& c : pattern) {
    text += c == '@' ? name : std::string_view(&c, 1);
  }
  return text;
}

// Lines of a comment, from JSON in ASCII. '*' and '?' can occur only in its
// strings, where an escape keeps them from making a comment mark or a trigraph.
std::string CommentLines(std::string_view json) {
  std::string text;
  for (const char c : json) {
    switch (c) {
      case '*':
        text += "\\u002a";
        break;
      case '?':
        text += "\\u003f";
        break;
      case '\n':
        text += "\n * ";
        break;
      default:
        text += c;
    }
  }
  return text;
}

std::string Quoted(std::string_view text) {
  return CommentLines(AsciiJsonString(text));
}

// The rule's transform, unless its inputs are the scores themselves.
const Transform* AppliedTransform(const Rule& rule) {
  const std::optional<Transform>& transform = rule.description.transform;
  return transform && transform->input != TransformInput::kScores ? &*transform
                                                                  : nullptr;
}

std::string CallComment(std::string_view function, std::string_view row,
                        std::string_view content,
                        std::span<const std::string> names) {
  std::string text = Text(" *   int bin = ", function, "(", row,
                          ");\n *\n * takes ", content, ".\n");
  for (size_t j = 0; j < names.size(); ++j) {
    text += Text(" *   ", row, "[", j, "]: ", Quoted(names[j]), "\n");
  }
  return text + " *\n";
}

std::string HeadComment(const Rule& rule, std::string_view name) {
  const Description& description = rule.description;
  const Transform* transform = AppliedTransform(rule);
  std::string text = Text("/* A rule of ", Counted(rule.n_bins(), "bin"),
                          " written by libscorequant, for C99 and C++.\n *\n");
  if (transform != nullptr) {
    text += CallComment(Text(name, "_predict"), "inputs",
                        Text(Counted(transform->n_inputs, "column"), " of '",
                             NameOf(transform->input), "', as in the fit"),
                        transform->input_names);
  }
  if (rule.on_features()) {
    return text +
           CallComment(Text(name, "_predict"), "features",
                       Counted(rule.n_inputs(), "feature"),
                       description.column_names) +
           (rule.channel.empty()
                ? ""
                : Text(" * It gives every row a bin, so select the rows of the "
                       "channel ",
                       Quoted(rule.channel), " first.\n")) +
           " */\n";
  }
  text += CallComment(
      Text(name, transform != nullptr ? "_predict_scores" : "_predict"),
      "scores", Counted(rule.n_inputs(), "score"), description.column_names);
  text += Text(" * Provenance: ", NameOf(description.provenance), " (",
               description.information_kind(), ")\n");
  if (!description.text.empty()) {
    text += Text(" * Description: ", Quoted(description.text), "\n");
  }
  if (!description.parameterization.empty()) {
    text += Text(" * Parameters: ", Quoted(description.parameterization), "\n");
  }
  return text + " */\n";
}

std::string Coefficients(const Rule& rule, int n_inputs) {
  std::string text =
      Text("enum { @_n_columns = ", n_inputs,
           rule.on_features() ? "" : Text(", @_n_scores = ", rule.n_inputs()),
           ", @_n_bins = ", rule.n_bins(), " };\n\n");
  for (const RuleArray& array : rule.Arrays()) {
    text += Text("static const double @_", array.name, "[]");
    if (!array.is_matrix) {
      // C has no empty arrays.
      text += Text(" =\n  ",
                   array.values.empty() ? "{0}" : CInitializer(array.values),
                   ";\n");
      continue;
    }
    text += Text("[", array.row_length, "] = {\n");
    for (size_t at = 0; at < array.values.size(); at += array.row_length) {
      text +=
          Text("  ", CInitializer(array.values.subspan(at, array.row_length)),
               ",\n");
    }
    text += "};\n";
  }
  return text;
}

}  // namespace

std::string ExportC(const Rule& rule, std::string_view name) {
  CheckIdentifier(name);
  const Transform* transform = AppliedTransform(rule);
  const std::string body = Text(
      Coefficients(
          rule, transform != nullptr ? transform->n_inputs : rule.n_inputs()),
      std::visit([](const auto& kind) { return kind.CFunction(); }, rule.kind),
      transform != nullptr
          ? TransformSource(*transform)
          : std::string(rule.on_features() ? "" : kWithoutTransform));
  return HeadComment(rule, name) +
         WithName(Text(kOpening, body, "\n#endif\n"), name);
}

}  // namespace scorequant
