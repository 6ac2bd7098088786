package read

// readPlain writes each line of plain text as a block.
func readPlain(w *dataWriter, src *Source, _ *Options) error {
	text, err := decodeText(src.Body, src.ContentType)
	w.Lines(text)
	return err
}
