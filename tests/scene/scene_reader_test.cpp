#include "audio_files/audio_files.hpp"
#include "base/files.hpp"
#include "media/media_store.hpp"
#include "readers/scene/scene_reader.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class SceneReader : public testing::Test {
protected:
    Score parse(std::string_view text) {
        return parseScene(text, folder / "scene.toml", media, diagnostics);
    }

    std::string refusalOf(std::string_view text) {
        try {
            parse(text);
        } catch (const Error& error) {
            return error.what();
        }
        return "accepted";
    }

    /// For a looping layer with these further lines, of which the first is line 4.
    std::string refusalOfKeys(const std::string& lines) {
        return refusalOf("[layers.a]\nfile = 'a.wav'\nloop = true\n" + lines);
    }

    ScratchFolder folder;
    MediaStore media;
    Diagnostics diagnostics;
};

/// The fixture that pins version 1 of the format.
class EveryKey : public SceneReader {
protected:
    void SetUp() override {
        folder.write("bed.wav", encode(loopingTone(48000), Codec::wav16));
        folder.write("intro.wav", encode(loopingTone(4800), Codec::wav16));
        score = parse(readFile(sourceFolder() / "tests/scene/every_key.toml"));
    }

    const Node& layer(std::size_t index) const { return *score.node(score.layers.at(index)); }
    const MediaSource& mediaOf(const Node& node) const {
        return score.media.at(*node.as<Sound>()->media);
    }
    const std::vector<Action>& actionsOf(std::string_view event) const {
        return score.events.at(hashName(event)).actions;
    }
    std::pair<double, double> range(std::size_t index, Property property) const {
        const auto& slider = layer(index).settings.at(property).slider;
        return {slider.value + slider.minOffset, slider.value + slider.maxOffset};
    }

    Score score;
};

TEST_F(EveryKey, IntroThenLoop) {
    const auto* chain = layer(0).as<RandomSequence>();
    EXPECT_EQ(chain->transition, RandomSequence::Transition::sampleAccurate);
    EXPECT_EQ(score.nodeName(chain->playlist.at(0).node), "theme (intro)");
    const Node& loop = *score.node(chain->playlist.at(1).node);
    EXPECT_EQ(loop.as<Sound>()->loopCount.value, 3);
    EXPECT_EQ(media.info(mediaOf(loop)).loop, (FrameRange{{100}, {24000}}));
    EXPECT_EQ(mediaOf(loop).edits.loopCrossfade.length.count, 1);
    EXPECT_EQ(range(0, Property::volume), std::pair(-6.0, -6.0));
    EXPECT_EQ(actionsOf("scene").at(0).delay.value.count, 2000);
    EXPECT_EQ(actionsOf("scene").at(0).fade.value.count, 1000);
    EXPECT_TRUE(diagnostics.all().empty());
}

TEST_F(EveryKey, EventsSwellAndCodec) {
    const MediaSource& rain = mediaOf(layer(1));
    EXPECT_EQ(toPath(std::get<MediaFile>(rain.content).path), folder / "weather/rain.mp3");
    EXPECT_FALSE(rain.edits.mendWrap);
    EXPECT_EQ(rain.edits.codecDelay, Frames{1105});
    EXPECT_EQ(rain.edits.codecPadding, Frames{700});

    const auto& swell = layer(1).settings.at(Property::volume).rtpcs.at(0);
    EXPECT_NEAR(toGain({swell.curve.at(0.5)}), 0.75, 1e-9);
    const Lfo& lfo = std::get<Lfo>(score.modulators.at(swell.input.id).body);
    EXPECT_EQ(lfo.wave, Lfo::Wave::random);
    EXPECT_DOUBLE_EQ(lfo.hertz.value, 0.05);
    EXPECT_DOUBLE_EQ(lfo.hertz.value + lfo.hertz.maxOffset, 0.1);

    EXPECT_EQ(actionsOf("scene").size(), 5);
    EXPECT_EQ(actionsOf("storm").back().type, Action::Type::play);
    EXPECT_EQ(actionsOf("sun").at(0).type, Action::Type::stop);
    EXPECT_EQ(actionsOf("sun").at(0).fade.value.count, 2000);
}

TEST_F(EveryKey, Pools) {
    const auto* thunder = layer(2).as<RandomSequence>();
    EXPECT_EQ(thunder->transition, RandomSequence::Transition::triggerRate);
    EXPECT_TRUE(thunder->random && thunder->shuffle);
    EXPECT_EQ(thunder->avoidRepeat, 2);
    EXPECT_EQ(thunder->playlist.at(2).weight, 3);
    EXPECT_EQ(range(2, Property::volume), std::pair(-20.0, 0.0));
    EXPECT_EQ(range(2, Property::pitch), std::pair(-200.0, 50.0));
    EXPECT_EQ(range(2, Property::panLeftRight), std::pair(-50.0, 25.0));

    const auto* steps = layer(3).as<RandomSequence>();
    EXPECT_EQ(steps->transition, RandomSequence::Transition::delay);
    EXPECT_EQ(steps->transitionTime.value.count, 250);
    EXPECT_FALSE(steps->random);
    EXPECT_EQ(range(3, Property::pitch), std::pair(1200.0, 1200.0));
}

TEST_F(EveryKey, Music) {
    const auto* music = layer(4).as<MusicSwitch>();
    EXPECT_EQ(score.group(music->arguments.at(0))->initialValue, hashName("tense"));
    EXPECT_EQ(music->rules.at(0).exitAt, SyncPoint::beat);
    EXPECT_EQ(music->rules.at(0).syncTo, TransitionRule::SyncTo::sameTime);
    EXPECT_EQ(music->rules.at(0).fadeIn.length.count, 100);
    EXPECT_EQ(score.node(music->entries.at(0).target)->clock.value.bar().count, 1500);
    EXPECT_EQ(music->entries.at(1).target, nothing);

    const PlaylistItem& tense = score.node(music->entries.at(2).target)->as<Playlist>()->root;
    EXPECT_EQ(score.node(tense.children.at(0).segment)->as<Segment>()->exit.count, 100);
    const PlaylistItem& pool = tense.children.at(1);
    EXPECT_EQ(pool.loopCount.value, 2);
    EXPECT_EQ(score.node(pool.children.at(1).segment)->as<Segment>()->exit.count, 750);
}

TEST_F(SceneReader, MisspeltKeyGivesItsLineAndTheNearestKey) {
    EXPECT_THAT(refusalOfKeys("\nvolme = 1"),
                AllOf(HasSubstr("scene.toml:5"), HasSubstr("layers.a.volme"),
                      HasSubstr("did you mean \"volume\"")));
    EXPECT_THAT(refusalOf("[layer.a]\nfile = 'a'"), HasSubstr("did you mean \"layers\""));
    EXPECT_THAT(refusalOf("[layers.a]\nfiel = 'a'"), HasSubstr("did you mean \"file\""));
    EXPECT_THAT(refusalOfKeys("swell = {volume = 0.5, perod = 3}"), HasSubstr("\"period\""));
    EXPECT_THAT(refusalOfKeys("order = 'shufle'"), HasSubstr("did you mean \"shuffle\""));
}

TEST_F(SceneReader, BadValuesAreRefusedWithTheirLineAndACure) {
    const std::map<std::string, std::string> cases{
        {"volume = -12", "\"-12 dB\""},
        {"volume = 80", "\"25%\""},
        {"volume = nan", "number"},
        {"volume = [1, 1, 1]", "[lowest, highest]"},
        {"volume = 0,5", "a point in decimals"},
        {"pitch = [-2, 2]", "semitones"},
        {"pan = 50", "from -1 to 1"},
        {"every = '0s'", "shorter than 20 ms"},
        {"delay = 'soon'", "must be a time"},
        {"delay = inf", "must be a number"},
        {"delay = 00:01:30", "put it in quotes"},
        {"loop_start = 44100", "could be seconds or frames"},
        {"loop_end = '1s'\nloop_start = '2s'", "not after loop_start"},
        {"weights = [1, 2]", "2 values for 1 files"},
        {"tempo = 120", "without \"switch\""},
        {"on = 'a=b'", "cannot be a name"},
        {"intro = \"sounds\\rain.wav\"", "write paths with /"},
        {"intro = \"C:\\Users\\a.wav\"", "write paths with /"},
        {"intro = \u201Ca.wav\u201D", "curly quotes"},
        {"```", "pasted"},
        {"files = ['b.wav']", "beside \"file\""},
        {"loop = false", "once"},
    };
    for (const auto& [line, expected] : cases) {
        EXPECT_THAT(refusalOfKeys(line), AllOf(HasSubstr("scene.toml:4:"), HasSubstr(expected)));
    }
}

TEST_F(SceneReader, IncompleteScenesAreRefused) {
    EXPECT_THAT(refusalOf(""), HasSubstr("has no named layers"));
    EXPECT_THAT(refusalOf("[[layers]]\nfile = 'a'"), HasSubstr("has no named layers"));
    EXPECT_THAT(refusalOf("[layers.a]\nloop = true"), HasSubstr("has no \"file\""));
    EXPECT_THAT(refusalOf("[layers.a]\nfile = 'a'\nintro = 'b'"), HasSubstr("without loop = true"));
    EXPECT_THAT(refusalOf("layers.a.file = 'a'\nlayers.A.file = 'a'"), HasSubstr("letter case"));
    EXPECT_THAT(refusalOf("[layers.a]\nswitch = 's'\nsync = 'bar'\nwhen.x = 'x.wav'"),
                HasSubstr("has no tempo"));
    EXPECT_THAT(refusalOf("version = 2\nnews = 1"),
                AllOf(HasSubstr("version 2"), HasSubstr("update")));
    EXPECT_THAT(refusalOf(std::string("\xFF\xFE[\0l\0", 6)), HasSubstr("UTF-16"));
    EXPECT_THAT(refusalOf("a = 'caf\xE9'\n"), HasSubstr("save the file as UTF-8"));
    std::string deep;
    for (int i = 0; i < 100'000; ++i) {
        deep += "a.";
    }
    EXPECT_THAT(refusalOf(deep + "a = 1"), HasSubstr("too long"));
}

TEST_F(SceneReader, ReadsAFileAsNotepadSavesIt) {
    const Score score = parse(
        "\xEF\xBB\xBF[layers.\"Forêt\"]\r\n\tfile\t=  \"森.ogg\" \r\nvolume='\u22126\u00A0dB'\r\n");
    EXPECT_EQ(score.nodeName(score.layers.at(0)), "Forêt");
    EXPECT_EQ(score.media.at(0).name, "森.ogg");
    EXPECT_EQ(score.node(score.layers.at(0))->settings.at(Property::volume).slider.value, -6);
}

TEST_F(SceneReader, BarsLongerThanTheMusicAreAWarning) {
    folder.write("x.wav", encode(loopingTone(48000), Codec::wav16));
    parse("[layers.a]\nswitch = 's'\ntempo = 120\nwhen.x = {file = 'x.wav', bars = 1}");
    EXPECT_THAT(describe(diagnostics.all().at(0)), HasSubstr("ends after 0:01.000"));
}

TEST_F(SceneReader, StartIsNeverTakenForAnEventOfTheSameName) {
    const Score score = parse("layers.a = {file = 'a', on = 'scene'}\nlayers.b = {file = 'b'}");
    EXPECT_EQ(score.events.at(hashName("scene")).actions.at(0).target, score.layers.at(0));
    EXPECT_EQ(score.events.at(score.startEvent).actions.at(0).target, score.layers.at(1));
}

TEST(LoneAudioFile, LoopsAndIsNeverMended) {
    const Score score = sceneOfAudioFile("music/rain.mp3");
    const Node& layer = *score.node(score.layers.at(0));
    EXPECT_EQ(layer.identity.name, "rain");
    EXPECT_EQ(layer.as<Sound>()->loopCount.value, 0);
    EXPECT_FALSE(score.media.at(0).edits.mendWrap);
}

} // namespace
} // namespace segue::test
