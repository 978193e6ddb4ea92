#include "rule/export_c.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "numerics/error.h"
#include "rule/json_fields.h"
#include "rule/rule_file.h"

namespace scorequant {
namespace {

// In these two, '@' stands for the name.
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

)";

constexpr std::string_view kFunction = R"(
/* The bin of one row of scores, from 0, or -1 if a score is not finite or so
 * large that a sum overflows. */
static inline int @_predict(const double *scores) {
#if defined(__clang__)
  /* Clang may split an fma under flags that no macro reveals. */
  double (*volatile fused)(double, double, double) = fma;
#else
  double (*const fused)(double, double, double) = fma;
#endif
  double smallest = HUGE_VAL;
  int bin = 0;
  int b, j;
  for (b = 0; b < @_n_bins; ++b) {
    double t = @_offsets[b];
    for (j = 0; j < @_n_columns; ++j) {
      t = fused(@_slopes[b][j], scores[j] - @_anchor[j], t);
    }
    if (!(fabs(t) <= DBL_MAX)) return -1;
    if (t < smallest) {
      smallest = t;
      bin = b;
    }
  }
  return bin;
}

#endif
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
  return CommentLines(JsonString(text, JsonCharacters::kAscii));
}

std::string_view Recipe(const Transform& transform) {
  if (transform.input == TransformInput::kScores) {
    return " *   score[k] = input[k]\n";
  }
  if (transform.input == TransformInput::kCentral) {
    return " *   score[k] = (log(input[2k+1] / input[2k]) -\n"
           " *               log(priors[2k+1] / priors[2k])) / (2 deltas[k])\n";
  }
  return transform.fractions.empty()
             ? " *   score[k] = r[k] / sum_j yields[j] r[j]\n"
             : " *   score = (r[k] - r[dependent_component]) / sum_j "
               "fractions[j] r[j],\n"
               " *           for each other k in turn\n";
}

std::string TransformComment(const Transform& transform) {
  std::string text =
      " *\n * The function takes SCORES, not the inputs that they were made "
      "from.\n * Make them by this recipe, which counts from 0:\n";
  if (transform.input == TransformInput::kPosteriors) {
    text += " *   r[k] = input[k] / priors[k]\n";
  } else if (transform.input == TransformInput::kRatios ||
             transform.input == TransformInput::kComponents) {
    text += " *   r[k] = input[k]\n";
  }
  return Text(text, Recipe(transform), " *   ",
              CommentLines(TransformToJson(transform, JsonCharacters::kAscii)),
              "\n");
}

std::string HeadComment(const Rule& rule, std::string_view name) {
  const Description& description = rule.description;
  std::string text = Text(
      "/* A binning rule written by libscorequant, for C99 and C++.\n *\n"
      " *   int bin = ",
      name, "_predict(scores);\n *\n * ", Counted(rule.affine.n_bins(), "bin"),
      " for rows of ", Counted(rule.affine.columns(), "score"), ".\n");
  for (size_t j = 0; j < description.column_names.size(); ++j) {
    text += Text(" *   scores[", j, "]: ", Quoted(description.column_names[j]),
                 "\n");
  }
  text += Text(" * Provenance: ", NameOf(description.provenance), " (",
               description.information_kind(), ")\n");
  if (!description.text.empty()) {
    text += Text(" * Description: ", Quoted(description.text), "\n");
  }
  if (!description.parameterization.empty()) {
    text += Text(" * Parameters: ", Quoted(description.parameterization), "\n");
  }
  if (description.transform) text += TransformComment(*description.transform);
  return text + " */\n";
}

// 17 digits fix a double. Hexadecimal literals would need C++17.
std::string Initializer(std::span<const double> values) {
  constexpr size_t kPerLine = 3;
  std::string text = "{";
  for (size_t j = 0; j < values.size(); ++j) {
    if (j > 0) text += j % kPerLine == 0 ? ",\n   " : ", ";
    std::array<char, 32> digits{};
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(),
                              values[j], std::chars_format::scientific, 16)
                    .ptr);
  }
  return text + "}";
}

std::string Coefficients(const AffineRule& rule) {
  std::string text = Text(
      "enum { @_n_columns = ", rule.columns(), ", @_n_bins = ", rule.n_bins(),
      " };\n\nstatic const double @_anchor[@_n_columns] =\n  ",
      Initializer(rule.anchor),
      ";\nstatic const double @_offsets[@_n_bins] =\n  ",
      Initializer(rule.offsets),
      ";\nstatic const double @_slopes[@_n_bins][@_n_columns] = {\n");
  for (int b = 0; b < rule.n_bins(); ++b) {
    text += Text("  ", Initializer(rule.slopes.row(b)), ",\n");
  }
  return text + "};\n";
}

}  // namespace

std::string ExportC(const Rule& rule, std::string_view name) {
  CheckIdentifier(name);
  return HeadComment(rule, name) +
         WithName(Text(kOpening, Coefficients(rule.affine), kFunction), name);
}

}  // namespace scorequant
