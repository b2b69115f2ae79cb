#include "media_fixture.hpp"

#include <fmt/format.h>

namespace segue::test {
namespace {

using testing::HasSubstr;

std::string fromHex(std::string text) {
    std::erase(text, ' ');
    std::string bytes;
    for (std::size_t i = 0; i < text.size(); i += 2) {
        bytes += static_cast<char>(std::stoi(text.substr(i, 2), nullptr, 16));
    }
    return bytes;
}

/// At 4 ticks a quarter note.
std::string midiFile(const std::vector<std::string>& tracks, std::string_view division = "0004") {
    std::string bytes =
        "MThd" + fromHex(fmt::format("00000006 0001 {:04x} {}", tracks.size(), division));
    for (const auto& track : tracks) {
        bytes += "MTrk" + fromHex(fmt::format("{:08x} {}", fromHex(track).size(), track));
    }
    return bytes;
}

class Midi : public MediaFixture {
protected:
    /// Each as "channel:key:velocity begin-end".
    std::string notesOf(const MediaSource& source) {
        std::vector<std::string> notes;
        for (const MidiNote& note : store.midi(source).notes) {
            notes.push_back(fmt::format("{}:{}:{} {}-{}", note.channel, note.key, note.velocity,
                                        note.beginBeats, note.endBeats));
        }
        return fmt::to_string(fmt::join(notes, ", "));
    }
};

TEST_F(Midi, MergesTracksAndTakesTheFirstTempo) {
    const auto source = sourceOf(midiFile({"00 ff5103 0927c0 04 ff5103 07a120 8100 ff2f00",
                                           "04 903c40 00 f0027ef7 04 3c00 00 c005 00 ff2f00",
                                           "02 914064 00 e10040 04 814000"}));
    EXPECT_EQ(notesOf(source), "1:64:100 0.5-1.5, 0:60:64 1-2");
    EXPECT_EQ(store.midi(source).tempo, 100);
    EXPECT_EQ(store.midi(source).lengthBeats, 33);
}

TEST_F(Midi, PedalHoldsNotesAndTheEndReleasesThem) {
    EXPECT_EQ(notesOf(sourceOf(
                  midiFile({"00 b0407f 00 903c40 04 803c00 00 903e40 04 b04000 04 ff2f00"}))),
              "0:60:64 0-2, 0:62:64 1-3");
}

TEST_F(Midi, OfTwoNotesOnOneKeyTheOlderEndsFirst) {
    EXPECT_EQ(notesOf(sourceOf(midiFile({"00 903c01 04 3c02 00 3c00 04 3c00"}))),
              "0:60:1 0-1, 0:60:2 1-2");
}

TEST_F(Midi, SmpteTimeBecomesBeatsAtTheFilesTempo) {
    EXPECT_EQ(notesOf(sourceOf(midiFile({"00 903c40 64 3c00"}, "e704"))), "0:60:64 0-2");
}

TEST_F(Midi, ReadsTheFormThatBanksKeep) {
    auto source = sourceOf(fromHex("03c0 0000b442 00 903c60 8740 803c00 00 ff2f00 0000"));
    std::get<MediaFile>(source.content).isWem = true;
    EXPECT_EQ(notesOf(source), "0:60:96 0-1");
    EXPECT_EQ(store.midi(source).tempo, 90);
}

TEST_F(Midi, DamageIsNamed) {
    const auto problem = [&](const std::string& bytes) {
        return store.midi(sourceOf(bytes)).problem.value_or(Diagnostic{}).message;
    };
    EXPECT_THAT(problem("not MIDI"), HasSubstr("MThd"));
    EXPECT_THAT(problem(midiFile({"00 903c"})), HasSubstr("middle of an event"));
    EXPECT_THAT(problem(midiFile({"00 3c40"})), HasSubstr("status byte"));
    EXPECT_THAT(problem(midiFile({"ffffffff7f"})), HasSubstr("four bytes"));
    EXPECT_THAT(problem(midiFile({"00 903c40"}, "0000")), HasSubstr("division"));
    EXPECT_THAT(problem(midiFile({"00 903c40"}).substr(0, 24)), HasSubstr("ends before"));
    EXPECT_EQ(store.midi({"", MediaFile{toUtf8(folder / "gone.mid")}}).problem->kind,
              DiagnosticKind::missingMedia);
}

} // namespace
} // namespace segue::test
