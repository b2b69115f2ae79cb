#include "rehearsal.hpp"

namespace segue::test {
namespace {

using Between = RandomSequence::Transition;

class Sounds : public Rehearsal {
protected:
    /// A continuous sequence of A and B, one second each.
    RandomSequence& sequence(Between transition, double time = 0, int loops = 1) {
        sound("A", "Box", 1000);
        sound("B", "Box", 1000);
        RandomSequence& box = container("Box", "", {"A", "B"});
        box.random = false;
        box.continuous = true;
        box.transition = transition;
        box.transitionTime = {{time}};
        box.loopCount = {loops};
        play("Box");
        return box;
    }

    /// One note of C4 and one of G4, half a second each, on "Piano".
    void playNotes() {
        segment("Tune", "", 2000).midiTarget.value = hashName("Piano");
        const MidiInfo notes{.notes = {{0, 1, 0, 60, 127}, {2, 3, 0, 67, 40}},
                             .lengthBeats = 4,
                             .tempo = 60,
                             .controlChanges = {{1, 0, 1, 127}}};
        body<Track>("Tune track").subTracks[0].clips = {
            {.media = midiMedia("notes", notes), .isMidi = true, .end = {2000}}};
        play("Tune");
    }
};

TEST_F(Sounds, ALoopPlaysItsHeadAndTailOnce) {
    sound("A", "", 1000, 3);
    infoOf("A").loop = {{200}, {700}};
    play("A", 50);
    run(5000);
    EXPECT_THAT(voices(), ElementsAre("A 50-2050"));
    EXPECT_THAT(markers(), ElementsAre("750 Loop: A", "1250 Loop: A"));
}

TEST_F(Sounds, ALoopAtAnotherRateDoesNotDrift) {
    options.rate = {48'000};
    sound("A", "", 0, 0);
    infoOf("A") = {.rate = {44'100}, .channels = 2, .length = {44'101}};
    play("A");
    run(48'000LL * 3600);
    EXPECT_EQ(markers().back(),
              fmt::format("{} Loop: A", std::llround(3599 * 44'101.0 * 48'000 / 44'100)));
}

TEST_F(Sounds, PitchAndInitialDelayAddDownTheHierarchy) {
    for (Node* level : {&add("Mixer", "", ActorMixer{}), &sound("A", "Mixer", 1000)}) {
        level->settings[Property::pitch].slider = {600};
        level->settings[Property::initialDelay].slider = {0.1};
    }
    play("A");
    run(5000);
    EXPECT_THAT(voices(), ElementsAre("A 200-700"));
}

TEST_F(Sounds, ASynthTakesItsPitchFromEachNoteAndItsVibratoFromTheWheel) {
    Node& synth = sound("Piano", "", 60'000);
    score.media.back().content = SynthGenerator{.followsNote = true};
    score.modulators[1].body =
        Lfo{.depthByMidi =
                Setting::Rtpc{{ControlInput::Kind::midiController, 1}, {{{0, 0}, {127, 80}}}}};
    synth.settings[Property::makeUpGain].rtpcs = {
        {{ControlInput::Kind::modulator, 1}, {{{0, 0}, {1, 1}}}}};
    playNotes();
    run(3000);
    EXPECT_THAT(voices(), ElementsAre("Piano 0-500", "Piano 1000-1500"));
    const auto hertzOf = [&](std::size_t voice) {
        return std::get<SynthGenerator>(timeline.voices[voice].media->content).hertz;
    };
    EXPECT_NEAR(hertzOf(0), 261.63, 0.01);
    EXPECT_NEAR(hertzOf(1), 392, 0.01);
    EXPECT_EQ(decibels(0, 250), 0.5);
    EXPECT_DOUBLE_EQ(decibels(1, 1250), 0.9);
    EXPECT_THAT(messages(), ElementsAre(testing::HasSubstr("approximate: Wwise Synth One")));
}

TEST_F(Sounds, ADelayIsSilenceBetweenItems) {
    sequence(Between::delay, 250, 2);
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1000", "B 1250-2250", "A 2500-3500", "B 3750-4750"));
    EXPECT_EQ(endedAt, FramePos{4750});
}

TEST_F(Sounds, ATriggerRateOverlapsFreely) {
    sequence(Between::triggerRate, 300, 0);
    at(700, act(Action::Type::stop, "Box", 100));
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-800", "B 300-800", "A 600-800"));
}

TEST_F(Sounds, ACrossfadeKeepsThePowerAndTakesAtMostHalfASound) {
    sequence(Between::crossfadePower, 800);
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1000", "B 500-1500"));
    EXPECT_NEAR(std::hypot(fadeGain(0, 600), fadeGain(1, 600)), 1, 1e-12);
    EXPECT_EQ(fadeGain(1, 1400), 1);
}

class EmptyItems : public Sounds, public testing::WithParamInterface<Between> {};

TEST_P(EmptyItems, StopAnEndlessLoopWithAWarning) {
    sequence(GetParam(), 0, 0);
    infoOf("A").length = infoOf("B").length = {};
    run(10'000);
    EXPECT_EQ(timeline.voices.size(), 64U);
    EXPECT_TRUE(endedAt);
    EXPECT_THAT(messages(), ElementsAre(testing::HasSubstr("items of no length")));
}

INSTANTIATE_TEST_SUITE_P(Transitions, EmptyItems,
                         testing::Values(Between::none, Between::delay, Between::sampleAccurate,
                                         Between::crossfadeAmplitude, Between::crossfadePower));

TEST_F(Sounds, EmptyItemsAmongOthersDoNotStopACrossfade) {
    sequence(Between::crossfadePower, 100, 100);
    infoOf("A").length = {};
    run(1'000'000);
    EXPECT_EQ(timeline.voices.size(), 200U);
    EXPECT_THAT(messages(), ElementsAre());
}

TEST_F(Sounds, SampleAccurateItemsShareOneStream) {
    options.rate = {48'000};
    sequence(Between::sampleAccurate, 0, 0);
    infoOf("A") = infoOf("B") = {.rate = {44'100}, .channels = 2, .length = {1000}};
    run(1'088'436);
    const Voice& last = timeline.voices.back();
    EXPECT_EQ(timeline.voices.size(), 1001U);
    EXPECT_EQ(last.span.begin.index, 1'088'435);
    EXPECT_EQ(last.sourceOffset.count, -1'000'000);
    EXPECT_EQ(last.pace.elapsedAt({}), 0);
}

TEST_F(Sounds, WithNoTransitionTheNextItemWaitsForAnAudioFrame) {
    options.rate = {48'000};
    sequence(Between::none);
    run(100'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-48000", "B 48128-96128"));
}

TEST_F(Sounds, AStepSequenceCanTurnBackAndBeReset) {
    sound("C", "Box", 10);
    RandomSequence& box = sequence(Between::none);
    box.continuous = false;
    box.reverseAtEnd = true;
    box.playlist.push_back({hashName("C")});
    for (int frame = 1; frame < 8; ++frame) {
        frame == 6 ? at(frame, act(Action::Type::resetPlaylist, "Box")) : play("Box", frame);
    }
    run(100);
    EXPECT_EQ(order(), "ABCBABA");
}

TEST_F(Sounds, BreakLetsThePassFinish) {
    sound("A", "", 1000, 0);
    play("A");
    at(2300, act(Action::Type::breakLoop, "A"));
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-3000"));
}

TEST_F(Sounds, PauseHoldsBothTheSoundAndTheWait) {
    sequence(Between::delay, 500);
    for (const int frame : {200, 1400}) {
        at(frame, act(Action::Type::pause, "Box"));
        at(frame + 100, act(Action::Type::resume, "Box"));
    }
    run(10'000);
    EXPECT_THAT(voices(), ElementsAre("A 0-1100", "B 1700-2700"));
}

TEST_F(Sounds, StopAllSparesItsExceptions) {
    add("Both", "", Blend{});
    sound("A", "Both", 1000);
    sound("B", "Both", 1000);
    play("Both");
    Action stop = act(Action::Type::stop, "");
    stop.exceptions = {hashName("B")};
    at(100, stop);
    run(2000);
    EXPECT_THAT(voices(), testing::UnorderedElementsAre("A 0-100", "B 0-1000"));
}

TEST_F(Sounds, AContinuousSwitchFadesBetweenItsChildren) {
    sound("Dry", "Weather", 1000, 0);
    sound("Wet", "Weather", 1000, 0);
    add("Weather", "",
        SoundSwitch{.group = group("Sky", {"Sun", "Rain"}),
                    .defaultValue = hashName("Sun"),
                    .continuous = true,
                    .childrenByValue = {{hashName("Sun"), {hashName("Dry")}},
                                        {hashName("Rain"), {hashName("Wet")}}},
                    .behaviorByChild = {{hashName("Dry"), {.fadeOut = {400}}},
                                        {hashName("Wet"), {.fadeIn = {200}}}}});
    play("Weather");
    set(1500, "Sky", "Rain");
    run(3000);
    EXPECT_THAT(voices(), ElementsAre("Dry 0-1900", "Wet 1500-"));
    EXPECT_EQ(fadeGain(1, 1600), 0.5);
}

TEST_F(Sounds, ABlendTrackCrossfadesInGain) {
    parameter("Wind", 25);
    sound("A", "Air", 1000);
    add("Air", "",
        Blend{{{.crossfadeInput = {.id = hashName("Wind")},
                .gainByChild = {{hashName("A"), {{{0, 0}, {100, 1}}}}}}}});
    play("Air");
    run(10);
    EXPECT_NEAR(decibels(0, 0), 20 * std::log10(0.25), 1e-9);
}

TEST_F(Sounds, MissingMediaIsNamedOnceAndKeepsAContainerAtAWalk) {
    sequence(Between::sampleAccurate, 0, 0);
    infoOf("A") = infoOf("B") = {.problem = Diagnostic{.message = "is missing"}};
    run(4000);
    EXPECT_EQ(order(), "ABAB");
    EXPECT_THAT(messages(), ElementsAre("A: is missing", "B: is missing"));
}

TEST_F(Sounds, ATriggerRateNearZeroIsRefused) {
    sequence(Between::triggerRate, 1e-6, 0);
    EXPECT_THROW(run(1000), Error);
}

TEST_F(Sounds, EventsThatPostEachOtherAreRefused) {
    event("Ping", {postEventAction(hashName("Pong"))});
    event("Pong", {postEventAction(hashName("Ping"))});
    at(0, postEventAction(hashName("Ping")));
    EXPECT_THROW(run(1000), Error);
    Action later = postEventAction(hashName("Ping"));
    later.delay = {{10}};
    event("Pong", {later, later});
    EXPECT_THROW(run(1000), Error);
}

TEST_F(Sounds, AnEventHonoursDelayFadeAndItsInstanceLimit) {
    sound("A", "", 1000);
    Action action = act(Action::Type::play, "A", 200);
    action.delay = {{50}};
    event("Go", {action}).instanceLimit = 1;
    for (const int frame : {0, 500, 1100}) {
        at(frame, postEventAction(hashName("Go")));
    }
    run(5000);
    EXPECT_THAT(voices(), ElementsAre("A 50-1050", "A 1150-2150"));
    EXPECT_EQ(fadeGain(0, 100), 0.25);
}

TEST_F(Sounds, NotesTrackPitchAndReleaseTheirEnvelope) {
    Node& piano = sound("Piano", "", 10'000);
    piano.midiNoteTracking.value = {true, 48};
    piano.midi.transposition = -12;
    score.modulators[1] = {.body = Envelope{.attack = {}, .decay = {}, .release = {{200}}}};
    piano.settings[Property::volume].rtpcs = {
        {{ControlInput::Kind::modulator, 1}, {{{0, -40}, {1, 0}}}},
        {{ControlInput::Kind::midiVelocity}, {{{0, -127}, {127, 0}}}},
        {{ControlInput::Kind::midiController, 1}, {{{0, 0}, {127, 3}}}}};
    playNotes();
    run(5000);
    EXPECT_THAT(voices(), ElementsAre("Piano 0-700", "Piano 1000-1700"));
    EXPECT_EQ(timeline.voices[0].pace.steps()[0].speed, 1);
    EXPECT_NEAR(timeline.voices[1].pace.steps()[0].speed, 1.498307, 1e-6);
    EXPECT_EQ(decibels(0, 600), -20);
    EXPECT_NEAR(decibels(1, 1100), -84, 1e-9);
}

TEST_F(Sounds, NotesGoByKeyAndVelocityRangeAndTheFilesTempo) {
    add("Piano", "", Blend{});
    sound("low", "Piano", 100).midi.maxKey = 63;
    sound("soft", "Piano", 100).midi.maxVelocity = 63;
    Node& thud = sound("thud", "Piano", 100);
    thud.midiEvents = {{.playOnNoteOff = true}, thud.identity.id};
    playNotes();
    run(5000);
    EXPECT_THAT(voices(),
                ElementsAre("low 0-100", "thud 500-600", "soft 1000-1100", "thud 1500-1600"));
    node("Tune").midiTempoSource.value = MidiTempoSource::file;
    run(5000);
    EXPECT_THAT(voices(), ElementsAre("low 0-100", "thud 1000-1100"));
}

} // namespace
} // namespace segue::test
