package table

import (
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// checkLZ4 tries each LZ4 page of a file. The library takes a damaged one for a page that needs more room,
// and doubles its buffer until the process dies.
func checkLZ4(content string, footer *format.FileMetaData) error {
	for _, group := range footer.RowGroups {
		for _, chunk := range group.Columns {
			meta := chunk.MetaData
			if meta.Codec != format.Lz4Raw || meta.NumValues == 0 {
				continue
			}
			start := meta.DataPageOffset
			if meta.DictionaryPageOffset != 0 {
				start = meta.DictionaryPageOffset
			}
			pages := []byte(content[start : start+meta.TotalCompressedSize])
			if err := checkLZ4Pages(pages, meta.TotalUncompressedSize); err != nil {
				return fmt.Errorf("a page is damaged: %w", err)
			}
		}
	}
	return nil
}

func checkLZ4Pages(pages []byte, most int64) error {
	for len(pages) > 0 {
		var header format.PageHeader
		r := new(thrift.CompactProtocol).NewReaderFromBytes(pages)
		if err := thrift.NewDecoder(r).Decode(&header); err != nil {
			return err
		}
		if int64(header.UncompressedPageSize) > most {
			return errors.New("it is larger than its column")
		}
		pages = pages[r.BytesRead():]
		block := pages[:header.CompressedPageSize]
		pages = pages[header.CompressedPageSize:]
		if v2 := header.DataPageHeaderV2; v2.Valid {
			if v2.V.IsCompressed.Valid && !v2.V.IsCompressed.V {
				continue
			}
			block = block[v2.V.RepetitionLevelsByteLength+v2.V.DefinitionLevelsByteLength:]
		}
		if _, err := lz4.UncompressBlock(block, make([]byte, header.UncompressedPageSize)); err != nil {
			return err
		}
	}
	return nil
}
