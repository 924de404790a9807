package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

const secondsInDay = 24 * 60 * 60

// parquetValue gives a stored value the meaning of its column's logical type, which may be nil.
func parquetValue(v parquet.Value, logical any) any {
	switch t := logical.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		if utf8.Valid(v.ByteArray()) {
			return string(v.ByteArray())
		}
	case *format.DecimalType:
		return decimal(v, t.Scale)
	case *format.DateType:
		return moment(time.Unix(whole(v)*secondsInDay, 0).UTC())
	case *format.TimeType:
		return sinceEpoch(whole(v), t.Unit).Format(timeOfDay)
	case *format.TimestampType:
		if t.IsAdjustedToUTC {
			return sinceEpoch(whole(v), t.Unit).Format(time.RFC3339Nano)
		}
		return moment(sinceEpoch(whole(v), t.Unit))
	case *format.UUIDType:
		b := v.ByteArray()
		return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	case *format.IntType:
		if !t.IsSigned && v.Kind() == parquet.Int32 {
			return json.Number(strconv.FormatUint(uint64(v.Uint32()), 10))
		}
		if !t.IsSigned {
			return json.Number(strconv.FormatUint(v.Uint64(), 10))
		}
	}
	return physicalValue(v)
}

func physicalValue(v parquet.Value) any {
	switch v.Kind() {
	case parquet.Boolean:
		return v.Boolean()
	case parquet.Int32, parquet.Int64:
		return json.Number(strconv.FormatInt(whole(v), 10))
	case parquet.Int96:
		// This is how Spark stores a time: the nanoseconds of a Julian day.
		const epochDay = 2440588
		words := v.Int96()
		nanoseconds := int64(words[1])<<32 | int64(words[0])
		return moment(time.Unix((int64(words[2])-epochDay)*secondsInDay, nanoseconds).UTC())
	case parquet.Float:
		return floatValue(v.Float())
	case parquet.Double:
		return floatValue(v.Double())
	case parquet.ByteArray:
		// Some writers do not mark their text as text.
		if b := v.ByteArray(); utf8.Valid(b) && bytes.IndexByte(b, 0) < 0 {
			return string(b)
		}
	}
	return Unread{"binary data, such as an image", "use another column, or store it as text or as a plain number"}
}

func whole(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func sinceEpoch(count int64, unit format.TimeUnit) time.Time {
	step := int64(unit.Value.Duration())
	inSecond := int64(time.Second) / step
	return time.Unix(count/inSecond, count%inSecond*step).UTC()
}

// decimal keeps the places that its column declares, so a price stays 1.50.
func decimal(v parquet.Value, scale int32) any {
	const mostPlaces = 1000
	if scale < 0 || scale > mostPlaces {
		return Unread{fmt.Sprintf("a decimal with %d places", scale), "store it as text"}
	}
	digits := big.NewInt(0)
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		digits.SetInt64(whole(v))
	} else if b := v.ByteArray(); len(b) > 0 {
		digits.SetBytes(b)
		if b[0] >= 0x80 { // two's complement
			digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
		}
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return json.Number(new(big.Rat).SetFrac(digits, divisor).FloatString(int(scale)))
}
