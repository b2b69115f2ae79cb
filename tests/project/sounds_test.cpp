#include "sketch.hpp"

namespace segue::test {
namespace {

using ProjectSounds = ProjectTest;

TEST_F(ProjectSounds, ASoundPlaysItsActiveSourceWithItsEdits) {
    loadNodes(
        object("Sound", "A",
               props("IsLoopingEnabled=True; IsLoopingInfinite=False") +
                   children(audioFile("old.wav") +
                            audioFile("new.wav", props("TrimBegin=0.5; TrimEnd=-1; "
                                                       "OverrideWavLoop=True; LoopEnd=2; "
                                                       "CrossfadeDuration=250; VolumeOffset=3"))) +
                   wrap("ActiveSourceList", ref("ActiveSource", "new.wav"))));
    const auto& edits = mediaOf("A").edits;
    EXPECT_EQ(mediaOf("A").name, "new.wav");
    EXPECT_EQ(body<Sound>("A").loopCount.value, 2);
    EXPECT_EQ(edits.trimBegin, Milliseconds{500});
    EXPECT_FALSE(edits.trimEnd);
    EXPECT_EQ(edits.loopEnd, SourcePosition(Milliseconds{2000}));
    EXPECT_EQ(edits.loopCrossfade.length.count, 250);
    EXPECT_EQ(node("A").settings.at(Property::makeUpGain).slider.value, 3);
}

TEST_F(ProjectSounds, StockGeneratorsAreReadAndOthersAreNamed) {
    const auto sound = [](const char* name, const std::string& plugin,
                          std::string_view properties) {
        return object("Sound", name,
                      children(object("SourcePlugin " + plugin, "source", props(properties))));
    };
    loadNodes(sound("Rest", R"(CompanyID="0" PluginID="101")", "Length=2; LengthMax=0.5") +
              sound("Beep", R"(CompanyID="0" PluginID="102")", "WaveType=2; FixDur=0.25") +
              sound("Hum", R"(CompanyID="0" PluginID="100")", "SineDuration=3") +
              sound("Synth", R"(CompanyID="0" PluginID="148")", "FrequencyMode=1; Osc2Waveform=3") +
              sound("Wind", R"(PluginName="SoundSeed Air" CompanyID="0" PluginID="119")", "X=1"));
    EXPECT_EQ(std::get<SilenceGenerator>(mediaOf("Rest").content).maxOffset.count, 500);
    const auto& tone = std::get<ToneGenerator>(mediaOf("Beep").content);
    EXPECT_EQ(tone.wave, ToneGenerator::Wave::square);
    EXPECT_EQ(tone.sustain.count, 250);
    const auto& sine = std::get<ToneGenerator>(mediaOf("Hum").content);
    EXPECT_EQ(std::tuple(sine.startHertz, sine.gain.value, sine.sustain.count),
              std::tuple(440, -12, 3000));
    const auto& synth = std::get<SynthGenerator>(mediaOf("Synth").content);
    EXPECT_TRUE(synth.followsNote);
    EXPECT_EQ(synth.oscillators[1].wave, ToneGenerator::Wave::saw);
    EXPECT_THAT(std::get<AbsentMedia>(mediaOf("Wind").content).reason.message,
                ::testing::HasSubstr("not rendered: SoundSeed Air"));
}

TEST_F(ProjectSounds, RemoveDcOffsetComesFromTheConversionThatANodeInherits) {
    unit("Conversion Settings/C.wwu",
         object("Conversion", "Plain") +
             object("Conversion", "Filtered", props("RemoveDCOffset=True")));
    const auto sound = [](const char* name, const std::string& settings) {
        return object("Sound", name,
                      settings + refs("Conversion=Plain") +
                          children(audioFile(std::string(name) + ".wav")));
    };
    loadNodes(object("ActorMixer", "Mixer",
                     refs("Conversion=Filtered") +
                         children(sound("A", "") + sound("B", props("OverrideConversion=True")))));
    EXPECT_TRUE(mediaOf("A").edits.removeDcOffset);
    EXPECT_FALSE(mediaOf("B").edits.removeDcOffset);
}

TEST_F(ProjectSounds, TheEnginesBufferFollowsTheSchema) {
    loadNodes("");
    EXPECT_EQ(score.engineBuffer, newerEngineBuffer);
    setSchema(103);
    loadNodes("");
    EXPECT_EQ(score.engineBuffer, olderEngineBuffer);
}

TEST_F(ProjectSounds, ContainersKeepTheirOrderWeightsAndTransitions) {
    loadNodes(
        object("RandomSequenceContainer", "Pool",
               props("PlayMechanismStepOrContinuous=0; PlayMechanismLoop=True; "
                     "PlayMechanismSpecialTransitions=True; "
                     "PlayMechanismSpecialTransitionsType=3") +
                   children(object("Sound", "A", props("Weight=10")))) +
        object(
            "RandomSequenceContainer", "Row",
            props("RandomOrSequence=0") + children(object("Sound", "C") + object("Sound", "D")) +
                wrap("Playlist", ref("ItemRef", "D") + ref("ItemRef", "C") + ref("ItemRef", "D"))));
    const auto& pool = body<RandomSequence>("Pool");
    EXPECT_TRUE(pool.random && pool.continuous);
    EXPECT_EQ(pool.loopCount.value, 0);
    EXPECT_EQ(pool.transition, RandomSequence::Transition::triggerRate);
    EXPECT_EQ(pool.transitionTime.value.count, 1000);
    EXPECT_EQ(pool.playlist.at(0).weight, 10);
    ASSERT_EQ(body<RandomSequence>("Row").playlist.size(), 3U);
    EXPECT_EQ(body<RandomSequence>("Row").playlist[1].node, hashName("C"));
}

TEST_F(ProjectSounds, ASwitchContainerMapsValuesToChildren) {
    const auto grouping =
        wrap("Grouping", ref("SwitchRef", "Cave") + wrap("ItemList", ref("ItemRef", "A")));
    const auto behavior = wrap("GroupingBehavior", ref("ItemRef", "A") + props("FadeInTime=2"));
    loadNodes(
        object("SwitchContainer", "Sw",
               children(object("Sound", "A")) +
                   wrap("GroupingInfo", ref("GroupRef", "Place") + ref("DefaultSwitchRef", "Wood") +
                                            wrap("GroupingList", grouping) +
                                            wrap("GroupingBehaviorList", behavior))));
    const auto& container = body<SoundSwitch>("Sw");
    EXPECT_EQ(container.group.id, hashName("Place"));
    EXPECT_EQ(container.defaultValue, hashName("Wood"));
    EXPECT_EQ(container.childrenByValue.at(hashName("Cave")).at(0), hashName("A"));
    EXPECT_EQ(container.behaviorByChild.at(hashName("A")).fadeIn.count, 2000);
}

TEST_F(ProjectSounds, ABlendTrackCrossfadesOverTheOverlap) {
    const auto span = [](const char* child, const char* left, const char* right) {
        return wrap("BlendTrackAssoc",
                    ref("ItemRef", child) +
                        wrap("CrossfadingInfo", wrap("LeftEdgePos", left) +
                                                    wrap("LeftFadingMode", "Automatic") +
                                                    wrap("RightEdgePos", right) +
                                                    wrap("RightFadingMode", "Automatic")));
    };
    const auto track =
        wrap("BlendTrack",
             props("EnableCrossFading=True") + refs("LayerCrossFadeControlInput=Speed") +
                 wrap("BlendTrackAssocList", span("A", "0", "60") + span("C", "40", "90")));
    loadNodes(object("BlendContainer", "Mix",
                     children(object("Sound", "A") + object("Sound", "C")) +
                         wrap("BlendTrackList", track)));
    const auto& gains = body<Blend>("Mix").tracks.at(0).gainByChild;
    EXPECT_EQ(gains.at(hashName("A")).at(0), 1);
    EXPECT_NEAR(gains.at(hashName("A")).at(45), 0.853553, 1e-6);
    EXPECT_NEAR(gains.at(hashName("C")).at(45), 0.146447, 1e-6);
    EXPECT_EQ(gains.at(hashName("C")).at(90), 1);
    EXPECT_EQ(gains.at(hashName("C")).at(91), 0);
}

} // namespace
} // namespace segue::test
