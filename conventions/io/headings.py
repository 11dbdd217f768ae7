"""What people call the columns of tables and manifests."""

TEXT_HEADINGS = ("text", "transcript", "transcription", "sentence")
"""These head nothing but text, in any kind of table."""
REFERENCE_HEADINGS = ("reference", "ref", "ground_truth")
HYPOTHESIS_HEADINGS = ("pred_text", "hypothesis", "hyp", "prediction")

HEADINGS = {
    "text": (
        *TEXT_HEADINGS,
        *("utterance", "words", "wrd", "annotation", "normalized_text", "raw_text"),
        *REFERENCE_HEADINGS,
    ),
    "id": ("id", "utterance_id", "utt_id", "uttid", "utt", "segment_id", "key", "utterance"),
    "speaker": ("speaker", "speaker_id", "spk", "spk_id", "client_id", "participant", "talker", "tier"),
    "recording": ("recording_id", "recording", "file_id", "call_id", "conversation_id"),
    "session": (
        *("session_id", "session", "meeting_id", "meeting", "interview_id", "interview", "episode_id"),
        *("episode", "dialogue_id", "dialog_id", "talk_id", "video_id", "conversation", "call"),
    ),
    "audio": (
        *("audio_filepath", "audio", "audio_path", "audio_file", "wav", "wav_filename"),
        *("path", "file", "file_name", "filename"),
    ),
    "channel": ("channel",),
    "start": ("start", "start_time", "begin", "begin_time", "onset", "tmin", "xmin"),
    "end": ("end", "end_time", "stop", "tmax", "xmax"),
    "duration": ("duration", "dur"),
    "offset": ("offset",),
}
"""For each role in a transcript, the likeliest first."""
