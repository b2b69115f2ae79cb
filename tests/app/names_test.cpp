#include "app/names/binding.hpp"
#include "app/planning/plan.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr GroupRef moodSwitch{GroupRef::Kind::switchGroup, hashName("Mood")};
constexpr GroupRef moodState{GroupRef::Kind::stateGroup, hashName("Mood")};

class TypedNames : public ::testing::Test {
protected:
    TypedNames() {
        addNode(1, "\\Music\\Day\\Calm", Playlist{});
        addNode(2, "\\Music\\Day\\Calm\\Calm", Segment{});
        addNode(3, "\\Music\\Day\\Intro", Segment{});
        addNode(4, "\\Music\\Night\\Intro", Segment{});
        addNode(5, "\\Music\\Night\\Intro\\Drums", Track{});
        addNode(6, "\\Sounds\\Écho", Sound{});
        score.nodes[6].identity.guid = "{0A1B2C3D-0000-4000-8000-00000000000F}";
        score.events[hashName("Calm")].identity = named("Calm");
        score.events[hashName("Secret")].identity = nameless("Secret");
        score.triggers[hashName("Calm")] = named("Calm");
        score.groups[moodSwitch] = {named("Mood"), {named("Sad"), named("Tense")}};
        score.groups[moodState] = {named("Mood"), {named("Glad"), named("Tense")}};
        score.groups[{GroupRef::Kind::switchGroup, hashName("Floor")}] = {nameless("Floor"),
                                                                          {nameless("Wood")}};
        score.gameParameters[hashName("Speed")] = {named("Speed"), 0, 100};
    }

    static Identity named(const std::string& name) { return {hashName(name), name}; }
    static Identity nameless(const std::string& name) {
        return {hashName(name), std::to_string(hashName(name))};
    }

    void addNode(ShortId id, const std::string& path, decltype(Node::body) body) {
        score.nodes[id].identity = {id, path.substr(path.rfind('\\') + 1), path};
        score.nodes[id].body = std::move(body);
    }

    ShortId idOf(std::string_view typed) { return resolveTarget(names, typed, notes).identity.id; }
    std::vector<Action> bound(std::string_view typed, Milliseconds ramp = {}) {
        return bindChange(names, parseChange(typed), ramp, notes);
    }

    static std::string refusalOf(const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            return error.what();
        }
        return "accepted";
    }

    Score score;
    NameIndex names{score};
    Diagnostics notes;
};

TEST_F(TypedNames, ATargetIsANameAPathAGuidOrAnId) {
    for (const char* typed : {"éCHO", "\\Sounds\\Écho", "sounds/écho", "6", " sound: Écho",
                              "{0a1b2c3d-0000-4000-8000-00000000000f}"}) {
        EXPECT_EQ(idOf(typed), 6U) << typed;
    }
    EXPECT_EQ(idOf("Night/Intro"), 4U);
    EXPECT_TRUE(notes.all().empty());
}

TEST_F(TypedNames, ANameMayHoldWhatPathsAndGuidsAreMadeOf) {
    addNode(7, "\\Sounds\\AC/DC", Sound{});
    addNode(8, "\\Sounds\\{Ёж}", Sound{});
    addNode(9, "\\Sounds\\6", Sound{});
    EXPECT_EQ(idOf("ac/dc"), 7U);
    EXPECT_EQ(idOf("{ёж}"), 8U);
    EXPECT_EQ(idOf("6"), 9U);
    EXPECT_EQ(idOf("0a1b2c3d-0000-4000-8000-00000000000f"), 6U);
}

TEST_F(TypedNames, ALookUpVisitsOnlyTheNamesakes) {
    for (ShortId id = 100; id < 5000; ++id) {
        addNode(id, "\\Sounds\\Step" + std::to_string(id), Sound{});
    }
    EXPECT_EQ(names.candidatesFor("sounds/STEP4000").size(), 1U);
    EXPECT_EQ(names.candidatesFor("Intro").size(), 2U);
}

TEST_F(TypedNames, ASharedNameMeansTheEventAndSaysSo) {
    EXPECT_EQ(idOf("playlist:calm"), 1U);
    EXPECT_EQ(idOf("segment:calm"), 2U);
    EXPECT_TRUE(notes.all().empty());
    EXPECT_EQ(idOf("calm"), hashName("Calm"));
    EXPECT_THAT(describe(notes.all().at(0)), AllOf(HasSubstr("event"), HasSubstr("playlist:Calm")));
}

TEST_F(TypedNames, ANameThatBanksLackIsHashed) {
    EXPECT_EQ(resolveTarget(names, "secret", notes).identity.name, "secret");
    EXPECT_EQ(bound("floor=wood").at(0).target, hashName("Wood"));
    EXPECT_TRUE(notes.all().empty());
    EXPECT_EQ(bound("floor=Stone").at(0).target, hashName("Stone"));
    EXPECT_EQ(notes.all().at(0).severity, Severity::warning);
}

TEST_F(TypedNames, MarkersUseTheNamesThatWereTyped) {
    const Source source(score, SourceKind::banks);
    const Plan plan = makePlan(source, nodeTarget(score, 1),
                               {.at = {{{500}, {"Floor", "Wood"}}}, .length = {{1000}}});
    ASSERT_EQ(plan.markers().size(), 1U);
    EXPECT_EQ(plan.markers()[0].label(), "Switch: Floor=Wood");
}

TEST_F(TypedNames, WhatDoesNotResolveSaysWhatWould) {
    EXPECT_THAT(refusalOf([&] { idOf("Intro"); }),
                AllOf(HasSubstr("\\Music\\Day\\Intro"), HasSubstr("\\Music\\Night\\Intro")));
    EXPECT_THAT(refusalOf([&] { idOf("Clam"); }), HasSubstr("did you mean \"Calm\""));
    EXPECT_THAT(refusalOf([&] { idOf("Drums"); }), HasSubstr("as stems"));
    EXPECT_THAT(refusalOf([&] { bound("Moob=Sad"); }), HasSubstr("did you mean \"Mood\""));
    EXPECT_THAT(refusalOf([&] { bound("Mood=Sadd"); }), HasSubstr("Sad, Tense"));
    EXPECT_THAT(refusalOf([&] { bound("Mood"); }), HasSubstr("Mood=VALUE"));
    EXPECT_THAT(refusalOf([&] { bound("Speed=nan"); }), HasSubstr("not a number"));
    EXPECT_THAT(refusalOf([&] { bound("Mood=Sad", {100}); }), HasSubstr("cannot ramp"));
}

TEST_F(TypedNames, EverySpellingResolvesToItsTargetWithoutANote) {
    for (const Target& target : listTargets(score)) {
        EXPECT_EQ(idOf(spellTarget(names, target)), target.identity.id);
    }
    EXPECT_TRUE(notes.all().empty());
}

TEST_F(TypedNames, TheValueTellsASwitchFromAStateOfTheSameName) {
    EXPECT_EQ(bound("mood=sad").at(0).group, moodSwitch);
    EXPECT_EQ(bound("mood=glad").at(0).group, moodState);
    EXPECT_EQ(bound("mood=tense").size(), 2U);
    EXPECT_EQ(bound("state:mood=tense").size(), 1U);
}

TEST_F(TypedNames, AnActionIsSpeltSoThatItBindsBack) {
    for (const Action& action :
         {setGroupAction(moodState, hashName("Tense")), setGroupAction(moodSwitch, nothing),
          setGroupAction(moodState, stateNone), setGameParameterAction(hashName("Speed"), 0.1),
          triggerAction(hashName("Calm")), postEventAction(hashName("Calm")), playAction(4)}) {
        const auto again = bindChange(names, spellAction(names, action), {}, notes);
        ASSERT_EQ(again.size(), 1U);
        EXPECT_EQ(std::tie(again[0].type, again[0].target, again[0].group, again[0].value.value),
                  std::tie(action.type, action.target, action.group, action.value.value));
    }
    EXPECT_TRUE(notes.all().empty());
}

} // namespace
} // namespace segue::test
