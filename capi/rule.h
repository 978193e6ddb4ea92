// The rule handle.

#ifndef SCOREQUANT_CAPI_RULE_H_
#define SCOREQUANT_CAPI_RULE_H_

#include <cstdint>

#include "capi/lazy_text.h"
#include "rule/rule.h"

struct sq_rule {
  scorequant::Rule rule;
  int32_t index_base = 0;
  scorequant::capi::LazyText json = {};
};

#endif  // SCOREQUANT_CAPI_RULE_H_
