#include "sketch.hpp"

namespace segue::test {
namespace {

using ProjectMix = ProjectTest;

std::string rtpcOn(const std::string& property, const std::string& input,
                   const std::string& shape) {
    return wrap("ObjectLists",
                objectList("RTPC", wrap("RTPC", props("PropertyName=" + property) +
                                                    refs("ControlInput=" + input) + shape)));
}

std::string stockEffect(int plugin, std::string_view name, const std::string& content = {}) {
    return object(R"(Effect CompanyID="0" PluginID=")" + std::to_string(plugin) + '"', name,
                  content);
}

TEST_F(ProjectMix, RtpcsAreReadFromBothOfTheirPlaces) {
    const auto shape = curve(3, "0,-200,Exp1; 100,0");
    const auto older = R"(<PropertyList><Property Name="Volume">)" +
                       wrap("RTPCList", wrap("RTPC", refs("ControlInput=Speed") + shape)) +
                       "</Property></PropertyList>";
    for (const auto& content : {older, rtpcOn("Volume", "Speed", shape)}) {
        loadNodes(object("Sound", "A", content));
        const auto& rtpc = node("A").settings.at(Property::volume).rtpcs.at(0);
        EXPECT_EQ(rtpc.input.id, hashName("Speed"));
        EXPECT_EQ(rtpc.curve.scaling, CurveScaling::decibels);
        EXPECT_EQ(rtpc.curve.points.at(0).shape, CurveShape::exp1);
    }
}

TEST_F(ProjectMix, PlaybackSpeedStaysAtOneUnderAnRtpc) {
    loadNodes(object("MusicSegment", "A", rtpcOn("PlaybackSpeed", "Speed", curve(1, "0,1; 9,2"))));
    EXPECT_EQ(node("A").settings.at(Property::playbackSpeed).slider.value, 1);
}

TEST_F(ProjectMix, WhatTheScoreCannotHoldIsNamed) {
    loadNodes(object("Sound", "A", rtpcOn("Sparkle", "Speed", curve(1, "0,1; 9,2"))) +
              object("Sound", "C", refs("OutputBus=Gone")));
    EXPECT_THAT(node("A").unrendered, ::testing::ElementsAre("an RTPC on Sparkle"));
    EXPECT_THAT(node("C").unrendered.at(0), ::testing::HasSubstr("the missing object \"Gone\""));
}

TEST_F(ProjectMix, ARandomiserCountsOnlyWhenEnabled) {
    const auto pitch = [](const std::string& enabled) {
        return R"(<PropertyList><Property Name="Pitch">)" +
               wrap("ModifierList",
                    wrap("ModifierInfo", wrap("Modifier", props("Min=-50; Enabled=" + enabled)))) +
               "</Property></PropertyList>";
    };
    loadNodes(object("Sound", "On", pitch("True")) + object("Sound", "Off", pitch("False")));
    EXPECT_EQ(node("On").settings.at(Property::pitch).slider.minOffset, -50);
    EXPECT_TRUE(node("Off").settings.empty());
}

TEST_F(ProjectMix, StatesGiveOffsetsAndSyncPoints) {
    const auto group = ref("StateGroupRef", "Life");
    const auto info = [&](const std::string& groupInfo, const char* inner) {
        return wrap("StateInfo",
                    wrap("StateGroupList", groupInfo) +
                        wrap("CustomStateList",
                             wrap("CustomState",
                                  ref("StateRef", "Dead") + wrap(inner, props("Volume=-9")))));
    };
    for (const auto& content :
         {info(R"(<StateGroupInfo MusicSyncType="2">)" + group + "</StateGroupInfo>", "State"),
          info(wrap("StateGroupInfo", group + wrap("StateGroupInfo", props("MusicSyncType=2"))),
               "CustomState")}) {
        loadNodes(object("MusicSegment", "A", content));
        const auto& offsets = node("A").settings.at(Property::volume).states.at(0);
        EXPECT_EQ(offsets.group, hashName("Life"));
        EXPECT_EQ(offsets.byState.at(hashName("Dead")), -9);
        EXPECT_EQ(node("A").stateSyncs.at(hashName("Life")), SyncPoint::bar);
    }
}

TEST_F(ProjectMix, EffectsAreFilledWithTheirDefaults) {
    unit("Effects/X.wwu", stockEffect(110, "Limit", props("Threshold=-6")) +
                              object(R"(Effect CompanyID="256" PluginID="110")", "Futz") +
                              stockEffect(106, "Unused"));
    const auto slots = wrap("EffectSlot", refs("Effect=Futz")) +
                       wrap("EffectSlot", props("Bypass=True") + refs("Effect=Limit"));
    for (const auto& content : {props("BypassEffect1=True") + refs("Effect0=Futz; Effect1=Limit"),
                                wrap("ObjectLists", objectList("Effects", slots))}) {
        loadNodes(object("Sound", "A", content));
        EXPECT_THAT(node("A").effects.value,
                    ::testing::ElementsAre(hashName("Futz"), hashName("Limit")));
        EXPECT_EQ(node("A").settings.at(Property::bypassEffect1).slider.value, 1);
        EXPECT_EQ(score.effects.size(), 2U);
        EXPECT_EQ(score.effects.at(hashName("Futz")).type, EffectType::other);
        const auto& limiter = score.effects.at(hashName("Limit")).parameters;
        EXPECT_EQ(limiter.at("Threshold").slider.value, -6);
        EXPECT_EQ(limiter.at("LookAhead").slider.value, 0.01);
    }
}

TEST_F(ProjectMix, TheEqualizersDefaultsDependOnTheSchema) {
    const auto sliderIn = [&](int schema, const char* parameter) {
        setSchema(schema);
        unit("Effects/X.wwu",
             stockEffect(105, "Eq",
                         props("FrequencyBand1=500") +
                             rtpcOn("FrequencyBand1", "Speed", curve(5, "0,100; 9,900"))));
        loadNodes(object("Sound", "A", refs("Effect0=Eq")));
        return score.effects.at(hashName("Eq")).parameters.at(parameter).slider.value;
    };
    EXPECT_EQ(sliderIn(110, "FrequencyBand3"), 12000);
    EXPECT_EQ(sliderIn(133, "FrequencyBand3"), 300);
    EXPECT_EQ(sliderIn(133, "OnOffBand3"), 0);
    EXPECT_EQ(sliderIn(133, "FrequencyBand1"), 0) << "the RTPC replaces the slider";
}

TEST_F(ProjectMix, AModulatorJoinsTheScoreWhereItIsUsed) {
    unit("Modulators/M.wwu",
         object("ModulatorLfo", "Wobble", props("LfoFrequency=4; ModulatorScope=3")));
    loadNodes(object("Sound", "A", rtpcOn("Pitch", "Wobble", curve(1, "0,-50; 1,50"))));
    const auto input = node("A").settings.at(Property::pitch).rtpcs.at(0).input;
    EXPECT_EQ(input.kind, ControlInput::Kind::modulator);
    EXPECT_EQ(std::get<Lfo>(score.modulators.at(input.id).body).hertz.value, 4);
    EXPECT_TRUE(std::get<Lfo>(score.modulators.at(input.id).body).global);
}

TEST_F(ProjectMix, ABusDucksSendsAndLimits) {
    const auto duck = wrap(
        "DuckItem", ref("BusRef", "MusicBus") +
                        wrap("DuckingParam", wrap("Volume", "-8") + wrap("FadeOutTime", "0.25") +
                                                 wrap("FadeCurve", "FadeLog2") +
                                                 wrap("TargetProp", "BusVolume")));
    unit("Busses/More.wwu", object("Bus", "Voice",
                                   props("UseMaxSoundPerInstance=True; BusVolume=-2") +
                                       refs("UserAuxSend1=Hall") + wrap("DuckingList", duck)));
    load();
    const Bus& bus = score.busses.at(hashName("Voice"));
    EXPECT_EQ(score.busses.at(hashName("Hall")).parent, hashName("Main"));
    EXPECT_THAT(bus.auxSends, ::testing::ElementsAre(0, hashName("Hall")));
    EXPECT_EQ(bus.limit.voices, 50);
    EXPECT_EQ(bus.settings.at(Property::busVolume).slider.value, -2);
    EXPECT_EQ(bus.ducks.at(0).fadeOut.count, 250);
    EXPECT_EQ(bus.ducks.at(0).shape, CurveShape::sine);
    EXPECT_EQ(bus.ducks.at(0).target, Property::busVolume);
}

} // namespace
} // namespace segue::test
