#include "bank_fixture.hpp"

namespace segue::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using testing::Pair;

/// Each test runs on every released version, and on one big-endian bank.
class BankObjects : public BankFixture,
                    public testing::WithParamInterface<std::pair<int, ByteOrder>> {
protected:
    static constexpr ShortId mood = hashName("Mood");
    static constexpr ShortId level = hashName("Level");

    Score finish() {
        init.globalSettings(mood, level);
        scratch.write("Init.bnk", init.bytes());
        scratch.write("Test.bnk", bank.bytes());
        Score score = read();
        EXPECT_THAT(messages(), IsEmpty());
        return score;
    }

    const int version = GetParam().first;
    BankWriter init{"Init", version, GetParam().second};
    BankWriter bank{"Test", version, GetParam().second};
};

std::vector<std::pair<int, ByteOrder>> everyFormat() {
    std::vector<std::pair<int, ByteOrder>> formats{{113, ByteOrder::big}};
    for (const int version :
         {112, 113, 118, 120, 125, 128, 132, 134, 135, 140, 145, 150, 154, 172}) {
        formats.emplace_back(version, ByteOrder::little);
    }
    return formats;
}

INSTANTIATE_TEST_SUITE_P(, BankObjects, testing::ValuesIn(everyFormat()), [](const auto& test) {
    return std::to_string(test.param.first) + (test.param.second == ByteOrder::big ? "Big" : "");
});

TEST_P(BankObjects, NodesHaveTheirSettingsAndInherit) {
    bank.actorMixer(1, {.bus = mainBus, .effect = 77, .positioned = true});
    bank.sound(
        2,
        {.parent = 1, .volume = -3.1F, .pitch = 200, .volumeParameter = level, .stateGroup = mood},
        {5}, 0);
    const Score score = finish();
    const Node& sound = score.nodes.at(2);
    EXPECT_EQ(sound.as<Sound>()->loopCount.value, 0);
    EXPECT_THAT(sound.outputBus, FieldsAre(mainBus, 1U));
    EXPECT_THAT(sound.effects.value, ElementsAre(0, 77));
    EXPECT_EQ(score.nodes.at(1).settings.at(Property::bypassEffect1).slider.value, 1);
    EXPECT_TRUE(sound.positioning.value.spatialized);
    EXPECT_THAT(sound.settings.at(Property::pitch).slider, FieldsAre(200, -10, 20));

    const Setting& volume = sound.settings.at(Property::volume);
    EXPECT_EQ(volume.slider.value, -3.1);
    ASSERT_EQ(volume.rtpcs.size(), 1U);
    EXPECT_EQ(volume.rtpcs[0].input.id, level);
    EXPECT_NEAR(volume.rtpcs[0].curve.at(50), -6.0206, 1e-4);
    EXPECT_THAT(volume.states,
                ElementsAre(FieldsAre(mood, ElementsAre(Pair(hashName("Quiet"), -9)))));
    EXPECT_THAT(sound.unrendered, IsEmpty());
    EXPECT_THAT(sound.stateSyncs, ElementsAre(Pair(mood, SyncPoint::bar)));
}

TEST_P(BankObjects, SoundContainers) {
    bank.randomContainer(1, {}, {7, 8});
    bank.soundSwitch(2, {}, hashName("Floor"), hashName("Wood"), 7);
    bank.blend(3, {}, level, 7);
    const Score score = finish();

    const auto& random = *score.nodes.at(1).as<RandomSequence>();
    EXPECT_TRUE(random.random && random.shuffle && random.continuous && !random.reverseAtEnd);
    EXPECT_THAT(random.loopCount, FieldsAre(3, -1, 1));
    EXPECT_EQ(random.transition, RandomSequence::Transition::delay);
    EXPECT_EQ(random.transitionTime.value.count, 250);
    EXPECT_THAT(random.playlist, ElementsAre(FieldsAre(7U, 25), FieldsAre(8U, 25)));

    const auto& chooser = *score.nodes.at(2).as<SoundSwitch>();
    EXPECT_THAT(chooser.childrenByValue, ElementsAre(Pair(hashName("Wood"), ElementsAre(7))));
    EXPECT_THAT(chooser.behaviorByChild.at(7),
                FieldsAre(Milliseconds{100}, Milliseconds{300}, true, false));
    EXPECT_EQ(score.groups.at(chooser.group).values.at(0).id, hashName("Wood"));

    const auto& track = score.nodes.at(3).as<Blend>()->tracks.at(0);
    EXPECT_EQ(track.crossfadeInput.id, level);
    EXPECT_EQ(track.gainByChild.at(7).at(10), 0.2);
}

TEST_P(BankObjects, Music) {
    const ClipSpec clip{{5}, 3000, -100, 100, -400, 500};
    bank.track(4, {.parent = 3}, clip, hashName("Layer"));
    bank.segment(3, {.parent = 2}, 250, 2250);
    bank.playlist(2, {.parent = 1}, {3, 3});
    bank.musicSwitch(1, {}, mood, {{0, 0}, {hashName("Calm"), 2}});
    const Score score = finish();

    const auto& track = *score.nodes.at(4).as<Track>();
    const Clip& read = track.subTracks.at(0).clips.at(0);
    EXPECT_THAT((std::array{read.playAt.count, read.begin.count, read.end.count}),
                ElementsAre(-100, 100, 2600));
    EXPECT_THAT(read.fadeOut, FieldsAre(Milliseconds{500}, CurveShape::reciprocalSine));
    EXPECT_EQ(track.subTracks[0].switchValue, hashName("On"));
    EXPECT_EQ(track.rule.exitAt, SyncPoint::beat);
    EXPECT_THAT(track.rule.fadeIn,
                FieldsAre(Milliseconds{100}, Milliseconds{-50}, CurveShape::sine, ""));

    const auto& segment = *score.nodes.at(3).as<Segment>();
    EXPECT_EQ(segment.entry.count, 250);
    EXPECT_EQ(segment.exit.count, 2250);
    EXPECT_THAT(segment.customCues,
                ElementsAre(FieldsAre("Middle", hashName("Middle"), Milliseconds{1250}, "")));
    EXPECT_EQ(score.nodes.at(3).clock.value.bar().count, 2000);

    const auto& playlist = *score.nodes.at(2).as<Playlist>();
    EXPECT_EQ(playlist.root.loopCount.value, 0);
    EXPECT_EQ(playlist.root.children.at(1).segment, 3U);
    EXPECT_TRUE(playlist.rules.at(0).playPreEntry);
    EXPECT_THAT(score.nodes.at(1).as<MusicSwitch>()->entries,
                ElementsAre(FieldsAre(ElementsAre(0), 0U, 50),
                            FieldsAre(ElementsAre(hashName("Calm")), 2U, 50)));
}

TEST_P(BankObjects, AClipEndThatConversionMovedGoesBackToItsCue) {
    bank.track(2, {.parent = 1}, {{5}, 1999.989});
    bank.track(3, {.parent = 1}, {{5}, 1999.9});
    bank.segment(1, {}, 0, 2000);
    const Score score = finish();
    const Clip& moved = score.nodes.at(2).as<Track>()->subTracks.at(0).clips.at(0);
    EXPECT_EQ(moved.end.count, 2000);
    EXPECT_EQ(moved.sourceLength, moved.end);
    EXPECT_EQ(score.nodes.at(3).as<Track>()->subTracks.at(0).clips.at(0).end.count, 1999.9);
}

TEST_P(BankObjects, BussesAndGlobalSettings) {
    init.bus(mainBus, 0, -2, 77);
    init.bus(6, mainBus, 0, 0, 7);
    const Score score = finish();
    const Bus& top = score.busses.at(mainBus);
    EXPECT_EQ(top.settings.at(Property::busVolume).slider.value, -2);
    EXPECT_THAT(top.effects, ElementsAre(0, 77));
    EXPECT_THAT(top.limit, FieldsAre(8, true, false, false));
    EXPECT_EQ(top.maxDuck.value, -40);
    EXPECT_THAT(score.busses.at(6).ducks,
                ElementsAre(FieldsAre(7U, Decibels{-12}, Milliseconds{200}, Milliseconds{800},
                                      CurveShape::s, Property::busVolume)));

    EXPECT_EQ(score.groups.at({GroupRef::Kind::stateGroup, mood}).defaultTransition.count, 500);
    const Group& driven = score.groups.at({GroupRef::Kind::switchGroup, hashName("Driven")});
    EXPECT_EQ(driven.drivenBy, level);
    EXPECT_THAT(driven.steps,
                ElementsAre(FieldsAre(0, hashName("Low")), FieldsAre(60, hashName("High"))));
    EXPECT_EQ(score.gameParameters.at(level).initial, 75);
    EXPECT_EQ(score.gameParameters.at(level).rampDown, 20);
}

TEST_P(BankObjects, EffectsHaveTheParameterNamesOfAProject) {
    bank.plugin(1, 0x6E0003, bank.fields().f32(-6, 8, 0.01, 0.2, 3).u8(1, 0).str(), 9);
    bank.plugin(2, 0x810003, bank.fields().f32(0, 0.5, -48, 0, 0).u8(1, 0, 0).u32(level).str());
    bank.plugin(3, 0x760003, "reverb");
    bank.plugin(4, 0x8B0003, bank.fields().f32(-4, 0).str(), 0);
    bank.sound(9, {.effect = 1}, {5});
    const Score score = finish();
    const auto value = [&](ShortId id, const char* name) {
        return score.effects.at(id).parameters.at(name).slider.value;
    };
    EXPECT_EQ(score.effects.at(1).type, EffectType::peakLimiter);
    EXPECT_THAT((std::array{value(1, "Threshold"), value(1, "LookAhead"), value(1, "ChannelLink")}),
                ElementsAre(-6, 0.01, 0));
    EXPECT_THAT(score.nodes.at(9).unrendered,
                ElementsAre(testing::HasSubstr("parameter 9 of Wwise Peak Limiter")));
    EXPECT_EQ(value(2, "MeterMode"), 1);
    EXPECT_EQ(score.effects.at(2).meterOutput, level);
    EXPECT_EQ(score.effects.at(3).type, EffectType::other);
    EXPECT_EQ(score.effects.at(3).plugin, "Wwise RoomVerb");
    EXPECT_EQ(score.effects.at(4).parameters.at("FullBandGain").rtpcs.size(), 1U);
}

TEST_P(BankObjects, GeneratorsAndModulators) {
    bank.plugin(11, 0x650002, bank.fields().f32(2, -0.5, 1).str());
    bank.sound(1, {}, {.id = 11, .plugin = 0x650002});
    bank.plugin(12, 0x660002,
                bank.fields()
                    .f32(-6, 440, 880, 0, 0)
                    .u8(1)
                    .u32(1)
                    .f32(0, 0)
                    .u32(2, 0)
                    .f32(1.5)
                    .zeros(24)
                    .str());
    bank.sound(2, {}, {.id = 12, .plugin = 0x660002});
    bank.sound(3, {}, {.id = 13, .plugin = 0x940002});
    bank.object(19, 21, bank.fields().u8(2, 4, 5).f32(0.5).u32(2).u8(0).u16(0).str());
    bank.object(20, 22, bank.fields().u8(1, version <= 145 ? 14 : 15).f32(2).u8(0).u16(0).str());
    const Score score = finish();
    EXPECT_THAT(std::get<SilenceGenerator>(mediaOf(score, 1).content),
                FieldsAre(Milliseconds{2000}, Milliseconds{-500}, Milliseconds{1000}));
    const auto& tone = std::get<ToneGenerator>(mediaOf(score, 2).content);
    EXPECT_EQ(tone.wave, ToneGenerator::Wave::square);
    EXPECT_EQ(tone.sweep, ToneGenerator::Sweep::logarithmic);
    EXPECT_EQ(tone.sustain.count, 1500);
    EXPECT_THAT(contentOf(score, 3), testing::HasSubstr("not rendered: Wwise Synth One"));
    EXPECT_EQ(std::get<Lfo>(score.modulators.at(21).body).hertz.value, 0.5);
    EXPECT_EQ(std::get<Lfo>(score.modulators.at(21).body).wave, Lfo::Wave::square);
    EXPECT_EQ(std::get<Envelope>(score.modulators.at(22).body).release.value.count, 2000);
}

TEST_P(BankObjects, Actions) {
    using enum Action::Type;
    const auto tail = [&](Bytes fields) { return fields.raw(bank.exceptions({})).str(); };
    const std::vector<ShortId> many(200, 8);
    ActionSpec delayed = bank.play(1);
    delayed.delayMilliseconds = 1500;
    bank.event(
        "All",
        {delayed,
         {0x0108, 0,
          bank.fields().u8(5).zeros(version >= 125 ? 1 : 0).raw(bank.exceptions(many)).str()},
         {0x0203, 1, tail(bank.fields().u8(4, 7))},
         {0x0803, 1, tail(bank.fields().u8(4, 2).f32(-300, 0, 0))},
         {0x1302, level, tail(bank.fields().u8(4, 1, 1).f32(42, 0, 0))},
         bank.setState(mood, hashName("Calm")),
         {0x1E03, 1, tail(bank.fields().u8(1).f32(0.25, 0, 0).u8(0))},
         {version < 150 ? 0x1D03 : 0x1B03, hashName("Hit")},
         {version < 150 ? 0x1C03 : 0x1A03, 1},
         {version < 150 ? 0x1A02 : 0x3302, 1, tail(bank.fields().u8(1, version < 150 ? 4 : 2))},
         {0x3102, 1, "unknown fields"}});
    const Score score = finish();
    const std::vector<Action>& actions = score.events.at(hashName("All")).actions;
    std::vector<Action::Type> types;
    std::ranges::transform(actions, std::back_inserter(types), &Action::type);
    ASSERT_EQ(types, (std::vector{play, stop, pause, setProperty, setGameParameter, setGroup, seek,
                                  trigger, breakLoop, setProperty, unsupported}));
    EXPECT_EQ(actions[0].delay.value.count, 1500);
    EXPECT_EQ(actions[1].exceptions, many);
    EXPECT_TRUE(actions[3].property == Property::pitch && actions[3].relative);
    EXPECT_TRUE(actions[4].value.value == 42 && actions[4].bypassRamping && !actions[4].relative);
    EXPECT_EQ(actions[5].group, (GroupRef{GroupRef::Kind::stateGroup, mood}));
    EXPECT_EQ(actions[6].value.value, 25);
    EXPECT_TRUE(score.triggers.contains(hashName("Hit")));
    EXPECT_EQ(actions[9].property, Property::bypassEffect2);
}

} // namespace
} // namespace segue::test
