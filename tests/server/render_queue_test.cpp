#include "app/preferences.hpp"
#include "base/files.hpp"
#include "server/render_queue.hpp"
#include "server/requests.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

#include <future>

namespace segue::server {
namespace {

class RenderQueueTest : public testing::Test {
protected:
    using State = RenderQueue::State;

    RenderQueueTest() {
        for (const char* name : {"SEGUE_CONFIG_DIR", "SEGUE_CACHE_DIR"}) {
            test::setFolderVariable(name, folder / name);
        }
    }

    RenderOrder orderOf(std::initializer_list<const char*> names, Json arguments = Json::object()) {
        Diagnostics notes;
        for (const char* name : names) {
            arguments["targets"].push_back(keyOf(resolveTarget(source->names(), name, notes)));
        }
        arguments["script"]["length"] = "1s";
        return renderOrderFrom(source, arguments, folder / "out");
    }

    std::vector<RenderQueue::Entry> onceIdle() {
        for (Revisions::Revision seen = 0; queue.isBusy();) {
            seen = revisions.await(seen);
        }
        return queue.entries();
    }

    test::ScratchFolder folder;
    std::shared_ptr<const Source> source =
        std::make_shared<Source>(test::buildFolder() / "examples/lantern");
    Revisions revisions;
    Tasks tasks{revisions};
    RenderQueue queue{revisions, tasks};
};

TEST_F(RenderQueueTest, ACancelledBatchNamesWhatItWroteAndTheNextGoesOn) {
    RenderOrder batch = orderOf({"Story", "Explore", "Combat"});
    batch.batch.threads = 1;
    // The second file is held at its first marker, and is then too long to end by itself.
    std::promise<void> reached;
    std::promise<void> released;
    std::once_flag once;
    batch.batch.jobs[1].script.length = fromSeconds(3600);
    batch.batch.jobs[1].renderOptions.extension = ".opus";
    batch.batch.jobs[1].renderOptions.labelFor = [&](const Marker& marker) {
        std::call_once(once, [&] {
            reached.set_value();
            released.get_future().wait();
        });
        return marker.label();
    };
    const int first = queue.add(batch);
    reached.get_future().wait();
    EXPECT_EQ(queue.add(batch), first);
    queue.cancel(queue.add(orderOf({"Combat"})));
    queue.add(orderOf({"Alarm"}));
    queue.cancel(first);
    released.set_value();

    const auto entries = onceIdle();
    ASSERT_EQ(entries.size(), 3U);
    EXPECT_EQ(entries[0].state, State::cancelled);
    ASSERT_EQ(entries[0].files.size(), 1U);
    EXPECT_EQ(entries[0].files[0].spec.path, folder / "out/Story.wav");
    EXPECT_EQ(entries[1].state, State::cancelled);
    EXPECT_EQ(entries[2].state, State::done);
    const std::vector<std::filesystem::path> written(
        std::filesystem::directory_iterator(folder / "out"), {});
    EXPECT_THAT(written,
                testing::UnorderedElementsAre(folder / "out/Story.wav", folder / "out/Alarm.wav"));
    queue.clear();
    EXPECT_TRUE(queue.entries().empty());
}

TEST_F(RenderQueueTest, ANameReplacesOnlyWhatTheCommandLineWould) {
    std::filesystem::create_directories(folder / "out");
    folder.write("out/notes.wav", "not audio");
    const RenderOrder order = orderOf({"Story"}, {{"name", "notes"}});
    EXPECT_EQ(foreignFileIn(order.batch), folder / "out/notes.wav");
    queue.add(order);
    queue.add(orderOf({"Story"}, {{"name", "mix.wav"}}));
    const auto entries = onceIdle();
    EXPECT_EQ(entries.at(0).state, State::failed);
    EXPECT_EQ(readFile(folder / "out/notes.wav"), "not audio");
    EXPECT_EQ(entries.at(1).files.at(0).spec.path, folder / "out/mix.wav");
    EXPECT_FALSE(foreignFileIn(orderOf({"Story"}, {{"name", "mix"}}).batch));
}

TEST_F(RenderQueueTest, AnOrderTakesOnlyTheOptionsOfARender) {
    for (const char* wrong :
         {R"({"options": {"script": "a.toml"}})", R"({"options": {"rate": "fast"}})",
          R"({"options": {"markers": ["word"]}})", R"({"name": "../up"})"}) {
        EXPECT_THROW(orderOf({"Story"}, Json::parse(wrong)), Error) << wrong;
    }
    const Json options{{"normalize", -16}, {"loop", true}, {"no-intro", false}, {"rate", ""}};
    EXPECT_THAT(orderOf({"Story"}, {{"options", options}}).command,
                testing::HasSubstr("Story -t 1s --loop --normalize -16 -o "));
}

TEST_F(RenderQueueTest, AnEditorsPathMayBeInQuotes) {
    const std::string path = toUtf8(folder / "my editor");
    EXPECT_EQ(chooseEditor('"' + path + '"'), path);
    updatePreferences([&](Preferences& preferences) { preferences.editor = " '" + path + "' "; });
    EXPECT_EQ(chooseEditor(""), path);
}

} // namespace
} // namespace segue::server
