#include "base/files.hpp"
#include "beside_wwise.hpp"

namespace segue::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class FixThroughWwise : public BesideWwise {
protected:
    FixThroughWwise() { writeFile(unit, faulty); }

    const std::filesystem::path unit =
        projectFolder / "Interactive Music Hierarchy/Default Work Unit.wwu";
    const std::string faulty =
        readFile(buildFolder() /
                 "examples/lantern-faulty/Interactive Music Hierarchy/Default Work Unit.wwu");
};
INSTANTIATE_TEST_SUITE_P(Year, FixThroughWwise, testing::Values(2021, 2025),
                         testing::PrintToStringParamName());

TEST_P(FixThroughWwise, SetsValuesAsOneUndoStepAndWritesOnlyWhatWaapiCannot) {
    const auto result = segue({"fix", "--wwise", "--all"});
    EXPECT_THAT(result.output,
                testing::AllOf(HasSubstr("as one step of its Undo"), HasSubstr("let it reload")))
        << result.errors;
    EXPECT_THAT(wwise.callsTo("core.undo.beginGroup"), SizeIs(1));
    EXPECT_THAT(wwise.callsTo("core.undo.endGroup"), SizeIs(1));
    std::map<std::string, nlohmann::json> values;
    for (const nlohmann::json& call : wwise.callsTo("core.object.setProperty")) {
        values[call.at("property")] = call.at("value");
    }
    EXPECT_EQ(values["TimeMs"], 12'800);
    EXPECT_EQ(values["PlaySourcePostExit"], true);
    // Only the order of two rules has changed in the file.
    EXPECT_NE(readFile(unit), faulty);
    EXPECT_EQ(readFile(unit).size(), faulty.size());
}

TEST_P(FixThroughWwise, NeverWritesUnderUnsavedEdits) {
    wwise.change([](auto& state) { state.dirty = true; });
    EXPECT_EQ(segue({"fix", "--wwise", "--all"}).status, 2);
    EXPECT_THAT(wwise.callsTo("core.object.setProperty"), IsEmpty());
    EXPECT_EQ(readFile(unit), faulty);
}

TEST_P(FixThroughWwise, SetsBackWhatItSetIfWwiseRefusesOneValue) {
    wwise.change([](auto& state) {
        state.fault = [](const StandInWwise::Call& call) {
            const bool refuses = call.function == "core.object.setProperty" &&
                                 call.arguments.at("property") == "PlaySourcePostExit";
            return refuses ? std::optional(StandInWwise::error("ak.wwise.locked", "locked"))
                           : std::nullopt;
        };
    });
    EXPECT_EQ(segue({"fix", "--wwise", "--all"}).status, 2);
    EXPECT_EQ(wwise.callsTo("core.object.setProperty").back().at("value"), 12'890);
    EXPECT_THAT(wwise.callsTo("core.undo.cancelGroup"), SizeIs(1));
    EXPECT_EQ(readFile(unit), faulty);
}

} // namespace
} // namespace segue::test
