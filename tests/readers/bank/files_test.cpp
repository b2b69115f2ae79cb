#include "bank_fixture.hpp"
#include "bank_writer/wem_writer.hpp"

#include <fmt/format.h>

namespace segue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::ThrowsMessage;

class BankFiles : public BankFixture {
protected:
    /// The event of that name plays sound 1, from media 5.
    static BankWriter oneSound(std::string_view name, SourceSpec source = {5}) {
        BankWriter bank(name, 154);
        bank.sound(1, {.bus = mainBus}, source);
        bank.event(name, {bank.play(1)});
        return bank;
    }

    static std::string voiceBank(const std::string& language) {
        BankWriter bank = oneSound("Voice", {5, SourceSpec::inMemory, true});
        bank.setLanguage(language);
        bank.embed(5, language);
        bank.sound(2, {}, {6, SourceSpec::streamed, true});
        return bank.bytes();
    }
};

TEST_F(BankFiles, FindsMediaWhereverWwisePutsIt) {
    const std::string shortStream = pcmWem(std::vector<std::int16_t>(4));
    BankWriter bank("Test", 154);
    bank.sound(1, {}, {11});
    bank.embed(11, "embedded");
    for (ShortId id = 2; id <= 9; ++id) {
        bank.sound(id, {}, {10 + id, id == 3 ? SourceSpec::inMemory : SourceSpec::prefetched});
    }
    for (const ShortId id : {12, 18}) {
        bank.embed(id, shortStream.substr(0, 20));
    }
    bank.embed(17, shortStream);
    writeInit("banks/");
    scratch.write("banks/Test.bnk", bank.bytes());
    scratch.write("banks/12.wem", "beside");
    scratch.write("banks/Media/13.WEM", "loose");
    scratch.write("banks/Media/14/14.wem", "by digits");
    scratch.write("streams/15.wem", "elsewhere");
    scratch.write("banks/Default.pck", packageOf({}, {{16, "packaged"}, {12, "older"}}));

    const Score score = read("banks", {.mediaFolders = {scratch / "streams"}});
    std::vector<std::string> contents;
    for (ShortId id = 1; id <= 9; ++id) {
        contents.push_back(contentOf(score, id));
    }
    EXPECT_THAT(contents, ElementsAre("embedded", "beside", "loose", "by digits", "elsewhere",
                                      "packaged", shortStream, HasSubstr("18.wem was not found"),
                                      HasSubstr("media folder")));
}

TEST_F(BankFiles, FindsAStreamInTheConversionCache) {
    writeInit("Generated/Mac/");
    scratch.write("Generated/Mac/A.bnk", oneSound("A", {5, SourceSpec::streamed}).bytes());
    scratch.write("Generated/Mac/SoundbanksInfo.xml",
                  R"(<SoundBanksInfo><StreamedFiles><File Id="5">
        <ShortName>Sub\Hum.wav</ShortName><Path>SFX\Hum_1A.wem</Path></File></StreamedFiles></SoundBanksInfo>)");
    scratch.write(".cache/Mac/SFX/Hum_1A.wem", "cached");
    const Score score = read();
    EXPECT_EQ(contentOf(score, 1), "cached");
    EXPECT_EQ(mediaOf(score, 1).name, "Hum.wav");
}

TEST_F(BankFiles, TakesOneLanguage) {
    writeInit();
    for (const std::string language : {"Deutsch", "English(US)"}) {
        scratch.write(language + "/Voice.bnk", voiceBank(language));
    }
    scratch.write("Media/English(US)/6.wem", "streamed English");
    EXPECT_EQ(contentOf(read(), 1), "English(US)");
    EXPECT_EQ(contentOf(read(), 2), "streamed English");
    EXPECT_EQ(contentOf(read("", {.language = "deutsch"}), 1), "Deutsch");
    EXPECT_THAT(contentOf(read("Deutsch"), 2), HasSubstr("6.wem in Deutsch was not found"));
    EXPECT_EQ(contentOf(read("English(US)/Voice.bnk", {.language = "Deutsch"}), 1), "Deutsch");
    EXPECT_THAT([&] { read("", {.language = "Welsh"}); },
                ThrowsMessage<Error>(HasSubstr("Deutsch, English(US)")));
}

TEST_F(BankFiles, ALanguageFolderMayLieBelowAnother) {
    writeInit();
    scratch.write("Deutsch/Voice.bnk", voiceBank("Deutsch"));
    BankWriter extra = oneSound("Extra");
    extra.setLanguage("Deutsch");
    scratch.write("DLC/Deutsch/Extra.bnk", extra.bytes());
    EXPECT_EQ(read().events.size(), 2U);
}

TEST_F(BankFiles, ReadsAllFromAPackage) {
    scratch.write("All.pck", packageOf({{hashName("Init"), BankWriter("Init", 154).bytes()},
                                        {hashName("Voice"), voiceBank("English(US)"), 1},
                                        {hashName("Voice"), voiceBank("French(France)"), 2}},
                                       {{6, "hello", 1}, {6, "bonjour", 2}}));
    EXPECT_EQ(contentOf(read("All.pck"), 2), "hello");
    const Score french = read("", {.language = "French(France)"});
    EXPECT_EQ(contentOf(french, 1), "French(France)");
    EXPECT_EQ(contentOf(french, 2), "bonjour");
    EXPECT_THAT(messages(), IsEmpty());
}

TEST_F(BankFiles, ChoosesAPlatform) {
    for (const std::string platform : {"Android", "Windows"}) {
        writeInit("Generated/" + platform + "/");
        scratch.write("Generated/" + platform + "/Event/A.bnk", oneSound(platform).bytes());
    }
    EXPECT_TRUE(holdsBanks(scratch.path()));
    EXPECT_THAT(read().events, ElementsAre(Key(hashName("Windows"))));
    EXPECT_THAT(read("", {.platform = "android"}).events, ElementsAre(Key(hashName("Android"))));
    EXPECT_THAT([&] { read("", {.platform = "Mac"}); },
                ThrowsMessage<Error>(HasSubstr("Android, Windows")));
}

TEST_F(BankFiles, OneBankTakesOnlyWhatItNeedsFromItsNeighbours) {
    writeInit();
    BankWriter events("Events", 154);
    events.event("Mine", {events.play(1)});
    BankWriter structure = oneSound("Other");
    structure.sound(2, {}, {6});
    BankWriter media("Media", 154);
    media.embed(5, "from a third");
    scratch.write("Events.bnk", events.bytes());
    scratch.write("Other.bnk", structure.bytes());
    scratch.write("Media.bnk", media.bytes());
    const Score score = read("Events.bnk");
    EXPECT_THAT(score.events, ElementsAre(Key(hashName("Mine"))));
    EXPECT_THAT(score.nodes, ElementsAre(Key(1)));
    EXPECT_EQ(contentOf(score, 1), "from a third");
}

TEST_F(BankFiles, SaysWhatIsLostWithoutInit) {
    scratch.write("A.bnk", oneSound("A").bytes());
    EXPECT_EQ(read("A.bnk").events.size(), 1U);
    EXPECT_THAT(messages(), ElementsAre(HasSubstr("without Init.bnk")));
}

TEST_F(BankFiles, TakesNamesFromEachKindOfFile) {
    writeInit();
    BankWriter bank("A", 154);
    bank.track(2, {.parent = 1}, {{5}, 1000});
    bank.segment(1, {}, 0, 1000);
    for (const char* name : {"FromXml", "FromJson", "FromText", "Unnamed"}) {
        bank.event(name, {bank.setState(hashName("Mood"), hashName("Calm"))});
    }
    scratch.write("A.bnk", bank.bytes());
    scratch.write("SoundbanksInfo.xml",
                  fmt::format(R"(<I><Events><Event Id="{}" Name="FromXml"/></Events></I>)",
                              hashName("FromXml")));
    scratch.write("A.json", fmt::format("\xEF\xBB\xBF"
                                        R"({{"Events": [{{"Id": "{}", "Name": "FromJson"}}]}})",
                                        hashName("FromJson")));
    scratch.write("A.txt", fmt::format("Event\tID\tName\r\n\t{}\tFromText\r\n\r\n"
                                       "State\tID\tName\tState Group\r\n\t{}\tUnused\tMood\r\n"
                                       "In Memory Audio\tID\tName\tWwise Object Path\r\n"
                                       "\t5\tPad\t\\Music\\Intro\\Caf\xE9\r\n",
                                       hashName("FromText"), hashName("Unused")));
    scratch.write("Init.json", "{");
    const Score score = read();
    for (const char* name : {"FromXml", "FromJson", "FromText"}) {
        EXPECT_EQ(score.events.at(hashName(name)).identity.name, name);
    }
    EXPECT_EQ(score.events.at(hashName("Unnamed")).identity.name,
              std::to_string(hashName("Unnamed")));
    EXPECT_EQ(score.valueName({GroupRef::Kind::stateGroup, hashName("Mood")}, hashName("Unused")),
              "Unused");
    EXPECT_EQ(score.nodeName(1), "Intro");
    EXPECT_EQ(score.nodeName(2), "Caf\uFFFD");
    EXPECT_THAT(messages(), ElementsAre(HasSubstr("Init.json")));

    Score project;
    project.nodes[1].identity = {1, "Opening", "\\Music\\Opening"};
    EXPECT_EQ(read("", {.names = &project}).nodeName(1), "Opening");
    scratch.write("Game.wproj", "");
    EXPECT_EQ(projectBesideBanks(scratch / "A.bnk"), scratch / "Game.wproj");
}

TEST_F(BankFiles, NamesAnUnknownVersion) {
    for (const int version : {88, 146, 173}) {
        scratch.write("A.bnk", BankWriter("A", version).bytes());
        EXPECT_THAT([&] { read("A.bnk"); },
                    ThrowsMessage<Error>(HasSubstr(fmt::format("version is {}", version))));
    }
}

TEST_F(BankFiles, NamesTwoBanksInOneFile) {
    scratch.write("Two.bnk", BankWriter("One", 154).bytes() + BankWriter("Two", 154).bytes());
    EXPECT_THAT([&] { read("Two.bnk"); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("more than one bank")));
}

TEST_F(BankFiles, NamesAGitLfsPointer) {
    for (const char* name : {"A.bnk", "B.pck"}) {
        scratch.write(name, "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
        EXPECT_THAT([&] { read(name); }, ThrowsMessage<Error>(HasSubstr("LFS")));
    }
    writeInit("names/");
    scratch.write("names/Init.txt", "version https://git-lfs.github.com/spec/v1\n");
    read("names");
    EXPECT_THAT(messages(), ElementsAre(HasSubstr("LFS")));
}

TEST_F(BankFiles, EveryCutIsNamedWithItsFileAndOffset) {
    const std::string bank = oneSound("A").bytes();
    const std::size_t betweenChunks = bank.find("HIRC");
    for (std::size_t size = 0; size < bank.size(); ++size) {
        scratch.write("A.bnk", bank.substr(0, size));
        if (size != betweenChunks) {
            EXPECT_THAT([&] { read("A.bnk"); },
                        ThrowsMessage<Error>(AllOf(HasSubstr("A.bnk"), HasSubstr("offset"))))
                << size;
        }
    }
    scratch.write("B.pck", packageOf({{1, bank}}, {}).substr(0, 1100));
    EXPECT_THAT([&] { read("B.pck"); },
                ThrowsMessage<Error>(AllOf(HasSubstr("B.pck"), HasSubstr("offset"))));
}

TEST_F(BankFiles, AnObjectMustEndAtItsDeclaredSize) {
    BankWriter bank("A", 154);
    bank.object(4, 99, Bytes().u8(0, 0).str());
    scratch.write("A.bnk", bank.bytes());
    EXPECT_THAT([&] { read("A.bnk"); },
                ThrowsMessage<Error>(AllOf(HasSubstr("object 99"), HasSubstr("offset 70"),
                                           HasSubstr("declared size"))));
}

TEST_F(BankFiles, ADamagedBankAmongSeveralCostsOnlyItself) {
    writeInit();
    scratch.write("A.bnk", oneSound("A").bytes());
    scratch.write("B.bnk", oneSound("B").bytes().substr(0, 70));
    EXPECT_THAT(read().events, ElementsAre(Key(hashName("A"))));
    EXPECT_TRUE(diagnostics.hasErrors());
    EXPECT_THAT(messages(), ElementsAre(HasSubstr("B.bnk")));
}

TEST_F(BankFiles, AConflictedCopyNeverWinsOverItsOriginal) {
    writeInit();
    BankWriter stale = oneSound("A");
    stale.embed(5, "stale and longer");
    BankWriter fresh = oneSound("A");
    fresh.embed(5, "fresh");
    fresh.sound(2, {}, {6, SourceSpec::streamed});
    scratch.write("A (conflicted copy).bnk", stale.bytes());
    scratch.write("A.bnk", fresh.bytes());
    scratch.write("._A.bnk", "left by macOS");
    scratch.write("P (conflicted copy).pck", packageOf({}, {{6, "stale"}}));
    scratch.write("P.pck", packageOf({}, {{6, "fresh"}}));
    const Score score = read();
    EXPECT_EQ(contentOf(score, 1), "fresh");
    EXPECT_EQ(contentOf(score, 2), "fresh");
    EXPECT_THAT(messages(), ElementsAre(HasSubstr("A (conflicted copy).bnk: is a copy")));
    EXPECT_EQ(contentOf(read("A (conflicted copy).bnk"), 1), "stale and longer");
}

TEST_F(BankFiles, ABankThatIsListedButAbsentIsNamed) {
    writeInit();
    scratch.write("A.bnk", oneSound("A").bytes());
    const auto info = scratch.write(
        "SoundbanksInfo.xml",
        fmt::format(R"(<I><SoundBanks><SoundBank Id="{}"><ShortName>A</ShortName></SoundBank>
            <SoundBank Id="7"><ShortName>Music</ShortName></SoundBank></SoundBanks></I>)",
                    hashName("A")));
    EXPECT_THAT(read("A.bnk").files, testing::Contains(toUtf8(info)));
    EXPECT_THAT(messages(), IsEmpty());
    read();
    EXPECT_THAT(messages(), ElementsAre(HasSubstr("lacks the bank Music that")));
}

TEST_F(BankFiles, AHugeNumberAnywhereIsReadOrRefused) {
    BankWriter bank = oneSound("A");
    bank.track(4, {.parent = 3}, {{5}, 1000, 0, 0, 0, 100}, 9);
    bank.segment(3, {.parent = 2, .stateGroup = 8}, 0, 1000);
    bank.playlist(2, {.parent = 6}, {3});
    bank.musicSwitch(6, {}, 8, {{1, 2}});
    const std::string whole = bank.bytes();
    int refused = 0;
    for (std::size_t at = 0; at + 4 <= whole.size(); ++at) {
        scratch.write("A.bnk", std::string(whole).replace(at, 4, "\xF0\xFF\xFF\x7F"));
        try {
            read("A.bnk");
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), HasSubstr("A.bnk"));
            ++refused;
        }
    }
    EXPECT_GT(refused, 300);
}

} // namespace
} // namespace segue::test
