#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <set>

#include "hardening/calls.h"

namespace scorequant::test {
namespace {

TEST(EveryCall, CoversTheHeader) {
  std::set<std::string> declared;
  std::ifstream header(SCOREQUANT_HEADER);
  for (std::string word, type; header >> word;) {
    if (word == "SQ_API" && header >> type >> word && type == "int32_t") {
      declared.insert(word.substr(0, word.find('(')));
    }
  }
  const Inputs in;
  Outputs out(in);
  std::set<std::string> called;
  for (const ApiCall& call : EveryCall(in, out)) called.insert(call.name);
  EXPECT_THAT(called, testing::ContainerEq(declared));
}

TEST(Null, IsRefusedByNameWhereAPointerIsRequired) {
  const Inputs in;
  Outputs out(in);
  for (const ApiCall& call : EveryCall(in, out)) {
    for (const int position : call.required) {
      SCOPED_TRACE(call.name + ", argument " + std::to_string(position));
      sq_error error{};
      EXPECT_EQ(call.invoke(position, &error), SQ_INVALID_ARGUMENT);
      EXPECT_THAT(error.message, testing::HasSubstr("NULL"));
      EXPECT_EQ(call.invoke(position, nullptr), SQ_INVALID_ARGUMENT);
      ASSERT_FALSE(out.HasHandle());
    }
  }
}

TEST(Null, ServesWhereAPointerIsOptional) {
  const std::set<std::string> need_an_option = {
      "sq_transform_create", "sq_efficient_scores", "sq_certify_ceiling"};
  const Inputs in;
  Outputs unused(in);
  const std::vector<ApiCall> calls = EveryCall(in, unused);
  for (size_t c = 0; c < calls.size(); ++c) {
    const auto status = [&](int position) {
      Outputs out(in);
      return EveryCall(in, out)[c].invoke(position, nullptr);
    };
    EXPECT_EQ(status(ApiCall::kAsIs), SQ_OK) << calls[c].name;
    for (const int position : calls[c].optional) {
      EXPECT_EQ(status(position), need_an_option.contains(calls[c].name)
                                      ? SQ_INVALID_ARGUMENT
                                      : SQ_OK)
          << calls[c].name << ", argument " << position;
    }
  }
}

}  // namespace
}  // namespace scorequant::test
