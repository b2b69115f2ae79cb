// Pulls a live session block by block, as Unity's audio thread does, and changes a switch on the
// way. It writes four seconds of raw stereo floats, and prints the frame of the change.
//
//   mcs Session.cs Segue.cs && mono Session.exe SOURCE TARGET NAME VALUE OUTPUT

using System;
using System.IO;
using System.Runtime.InteropServices;

// In Unity, make this a MonoBehaviour beside an AudioSource, and pass AudioSettings.outputSampleRate.
sealed class MusicPlayer : IDisposable
{
    // A report serves one thread, and only the game's thread reads this one.
    readonly IntPtr report = Segue.segue_report_create();
    readonly IntPtr source;
    readonly IntPtr session;

    public MusicPlayer(string path, string target, int sampleRate)
    {
        IntPtr options = Segue.segue_options_create();
        try
        {
            Require(Segue.segue_options_set(options, "rate", sampleRate.ToString(), report));
            Require(Segue.segue_source_open(path, options, out source, report));
            Require(Segue.segue_session_start(source, target, options, out session, report));
        }
        catch
        {
            Dispose();
            throw;
        }
        finally
        {
            Segue.segue_options_destroy(options);
        }
    }

    // From the game's thread. Returns the frame on which the change lands.
    public long Set(string name, string value)
    {
        long frame;
        Require(Segue.segue_session_set(session, name, value, out frame, report));
        return frame;
    }

    // From the audio thread, which must not throw.
    public void OnAudioFilterRead(float[] data, int channels)
    {
        UIntPtr frames = (UIntPtr)(data.Length / 2);
        if (channels != 2 ||
            Segue.segue_session_pull(session, data, frames, IntPtr.Zero) >= Segue.Status.Failed)
        {
            Array.Clear(data, 0, data.Length);
        }
    }

    // Once the audio thread has stopped calling.
    public void Dispose()
    {
        Segue.segue_session_close(session);
        Segue.segue_source_close(source);
        Segue.segue_report_destroy(report);
    }

    void Require(Segue.Status status)
    {
        if (status >= Segue.Status.Failed)
        {
            throw new IOException(Marshal.PtrToStringUTF8(Segue.segue_report_message(report)));
        }
    }
}

static class Session
{
    const int SampleRate = 48000;
    const int BlockFrames = 1000;

    static int Main(string[] args)
    {
        if (args.Length != 5)
        {
            Console.Error.WriteLine("usage: Session SOURCE TARGET NAME VALUE OUTPUT");
            return (int)Segue.Status.Failed;
        }
        using (var player = new MusicPlayer(args[0], args[1], SampleRate))
        using (var output = new BinaryWriter(File.Create(args[4])))
        {
            var block = new float[2 * BlockFrames];
            for (int frame = 0; frame < 4 * SampleRate; frame += BlockFrames)
            {
                if (frame == SampleRate)
                {
                    Console.WriteLine(player.Set(args[2], args[3]));
                }
                player.OnAudioFilterRead(block, 2);
                Array.ForEach(block, output.Write);
            }
        }
        return 0;
    }
}
