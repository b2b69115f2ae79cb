#include "wwise/authoring.hpp"

#include "base/environment.hpp"
#include "stand_in.hpp"
#include "support/folders.hpp"
#include "wwise/paths.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <future>

namespace segue::wwise {
namespace {

using nlohmann::json;
using test::StandInWwise;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using namespace std::chrono_literals;

constexpr const char* someGuid = "{11111111-2222-3333-4444-555555555555}";

class AuthoringTest : public testing::TestWithParam<int> {
protected:
    void TearDown() override { EXPECT_THAT(wwise.state().rejections, IsEmpty()); }

    Authoring connect() const { return Authoring({.port = wwise.port(), .patience = 60s}); }
    void alwaysAnswer(const StandInWwise::Reply& reply) {
        wwise.change([&](auto& state) { state.fault = [reply](const auto&) { return reply; }; });
    }

    test::ScratchFolder folder;
    std::filesystem::path project = folder.write("森 Game/Game.wproj", R"(<WwiseDocument>
        <Property Name="SoundBankPaths"><ValueList>
            <Value Platform="Mac">..\Banks\Mac\</Value>
            <Value Platform="Windows">GeneratedSoundBanks\Windows\</Value>
        </ValueList></Property></WwiseDocument>)");
    StandInWwise wwise{GetParam(), project};
};

INSTANTIATE_TEST_SUITE_P(Year, AuthoringTest, testing::Values(2021, 2025),
                         testing::PrintToStringParamName());

TEST_P(AuthoringTest, FindsTheProjectAndTheSelection) {
    wwise.change([](auto& state) { state.selection = {{someGuid, "Event"}}; });
    EXPECT_EQ(connect().projectFile(), project);
    EXPECT_THAT(connect().selection(), ElementsAre(testing::Field(&Object::guid, someGuid)));
}

TEST_P(AuthoringTest, SavesUnsavedEdits) {
    const auto authoring = connect();
    EXPECT_FALSE(authoring.hasUnsavedEdits());
    wwise.change([](auto& state) { state.dirty = true; });
    EXPECT_TRUE(authoring.hasUnsavedEdits());
    authoring.save();
    EXPECT_FALSE(authoring.hasUnsavedEdits());
}

TEST_P(AuthoringTest, RevealsWithTheCommandOfThatVersion) {
    connect().reveal(someGuid);
    const json expected{{"command", GetParam() == 2021 ? "FindInProjectExplorerSyncGroup1"
                                                       : "FindInProjectExplorerSelectionChannel1"},
                        {"objects", {someGuid}}};
    EXPECT_EQ(wwise.callsTo("ui.commands.execute").at(0), expected);
    EXPECT_EQ(wwise.callsTo("ui.bringToForeground").size(), 1U);
}

TEST_P(AuthoringTest, CreatesAnEventAndReplacesNone) {
    const std::vector<EventAction> actions{
        {.target = someGuid},
        {.type = EventAction::Type::setSwitch, .target = someGuid, .delay = fromSeconds(15)}};
    const auto authoring = connect();
    const Object first = authoring.createEvent("Seams", actions, "");
    EXPECT_EQ(authoring.createEvent("Seams", actions, "").name, "Seams_01");

    const json made = wwise.state().events.at(first.guid);
    EXPECT_EQ(made["parent"], "{00000000-0000-0000-0000-0000000000D0}");
    const json expected{
        {{"type", "Action"}, {"name", ""}, {"@ActionType", 1}, {"@Target", someGuid}},
        {{"type", "Action"},
         {"name", ""},
         {"@ActionType", 23},
         {"@Target", someGuid},
         {"@Delay", 15}}};
    EXPECT_EQ(made["children"], expected);

    authoring.remove(first.guid);
    EXPECT_EQ(wwise.state().events.size(), 1U);
}

TEST_P(AuthoringTest, KnowsWhereBanksGo) {
    const auto authoring = connect();
    EXPECT_EQ(authoring.platform("").name, "Windows");
    EXPECT_EQ(authoring.platform("").bankFolder,
              project.parent_path() / "GeneratedSoundBanks/Windows/");
    EXPECT_EQ(authoring.platform("mac").name, "Mac");
    EXPECT_THAT([&] { authoring.platform("Toaster"); },
                ThrowsMessage<Error>(HasSubstr("Windows, Mac")));
}

TEST_P(AuthoringTest, PassesOnWhatGeneratingLogs) {
    const auto authoring = connect();
    const std::vector<std::string> events{someGuid};
    Diagnostics diagnostics;
    alwaysAnswer({200, R"({"error": "Aborted", "logs": [{"severity": "Message", "message": "Hi"},
                                          {"severity": "Warning", "message": "No file"}]})"});
    EXPECT_THAT([&] { authoring.generateBank("Bank", events, {"Windows"}, diagnostics); },
                ThrowsMessage<Error>(HasSubstr("Aborted")));
    EXPECT_THAT(diagnostics.all(),
                ElementsAre(testing::Field(&Diagnostic::message, "Wwise says: No file")));
}

TEST_P(AuthoringTest, SaysHowToTurnWaapiOn) {
    wwise.quit();
    EXPECT_THAT([&] { connect(); },
                ThrowsMessage<Error>(AllOf(HasSubstr("not running, or WAAPI is off"),
                                           HasSubstr("User Preferences"))));
}

TEST_P(AuthoringTest, OutwaitsAShortLock) {
    std::atomic<int> locked = 2;
    wwise.change([&](auto& state) {
        state.fault = [&](const auto&) {
            return locked-- > 0 ? std::optional(StandInWwise::error("ak.wwise.locked", "Modal"))
                                : std::nullopt;
        };
    });
    const Authoring authoring({.port = wwise.port(), .patience = 60s, .lockPatience = 60s});
    EXPECT_EQ(wwise.callsTo("core.getInfo").size(), 3U);
}

TEST_P(AuthoringTest, AsksForADialogToBeClosed) {
    alwaysAnswer(StandInWwise::error("ak.wwise.locked", "Modal"));
    EXPECT_THAT([&] { Authoring({.port = wwise.port(), .patience = 60s, .lockPatience = 20ms}); },
                ThrowsMessage<Error>(HasSubstr("close the dialog")));
}

TEST_P(AuthoringTest, GivesUpOnASilentPort) {
    std::promise<void> gaveUp;
    wwise.change([done = gaveUp.get_future().share()](auto& state) {
        state.fault = [done](const auto&) {
            done.wait();
            return std::nullopt;
        };
    });
    EXPECT_THAT([&] { Authoring({.port = wwise.port(), .patience = 50ms}); },
                ThrowsMessage<Error>(AllOf(HasSubstr("no answer"), HasSubstr("HTTP port"))));
    gaveUp.set_value();
}

TEST_P(AuthoringTest, QuotesAnErrorThatIsNotJson) {
    alwaysAnswer({403, "<h1>Forbidden</h1>\r\n\x1b\xff"});
    EXPECT_THAT([&] { connect(); },
                ThrowsMessage<Error>(AllOf(HasSubstr("HTTP 403 and \"<h1>Forbidden</h1>    \""),
                                           HasSubstr("User Preferences"))));
}

TEST_P(AuthoringTest, RefusesJsonOfAnotherShape) {
    for (const char* body : {R"({"version": 3})", "[1]", "{}", ""}) {
        alwaysAnswer({200, body});
        EXPECT_THAT([&] { connect(); }, ThrowsMessage<Error>(HasSubstr("port"))) << body;
    }
}

TEST(StandInWwise, RejectsWhatThatVersionDoesNotKnow) {
    const json none = json::object();
    const json checkOut{{"autoCheckOutToSourceControl", true}};
    EXPECT_EQ(test::schemaViolation(2025, "core.project.save", checkOut, none), "");
    EXPECT_NE(test::schemaViolation(2021, "core.project.save", checkOut, none), "");
    EXPECT_NE(test::schemaViolation(2021, "core.getProjectInfo", none, none), "");
    const auto plural = json::parse(R"({"soundbanks": [{"name": "A", "inclusions": ["events"]}]})");
    EXPECT_NE(test::schemaViolation(2025, "core.soundbank.generate", plural, none), "");
}

TEST(WwisePaths, AreTranslatedOutsideWindows) {
    EXPECT_EQ(fromWwisePath(R"(Z:\Volumes\Work\Game.wproj)"), "/Volumes/Work/Game.wproj");
    EXPECT_EQ(fromWwisePath(R"(y:\My Game\/.)"), homeFolder() / "My Game/");
    EXPECT_EQ(fromWwisePath("/Users/me/Game"), "/Users/me/Game");
}

TEST(WwisePorts, AreWholeNumbersInRange) {
    EXPECT_EQ(parsePort("65535"), 65535);
    for (const char* text : {"", "0", "65536", "80.5", "http"}) {
        EXPECT_THROW(parsePort(text), Error) << text;
    }
}

} // namespace
} // namespace segue::wwise
