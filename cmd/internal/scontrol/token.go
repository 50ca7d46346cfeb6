package scontrol

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"sloop/compat/setting"
	"sloop/spool/wire"
)

const usualLifespan = 30 * 60

func (s *session) token(args []string) error {
	request := &wire.TokenRequest{Seconds: usualLifespan}
	for _, arg := range args {
		switch key, value, joined := strings.Cut(arg, "="); {
		case joined && strings.EqualFold(key, "username"):
			request.User = value
		case !joined || !strings.EqualFold(key, "lifespan"):
			return setting.Complainf("Invalid option: `%s`", arg)
		case strings.EqualFold(value, "infinite") || strings.EqualFold(value, "unlimited"):
			request.Seconds = math.MaxInt32 - 1
		default:
			seconds, err := strconv.ParseInt(value, 10, 32)
			if err != nil || seconds < 1 {
				return fmt.Errorf("Invalid numeric value %q for lifespan.", value)
			}
			request.Seconds = int32(seconds)
		}
	}
	reply, err := wire.Token.Do(s.client, request)
	if err != nil {
		return fmt.Errorf("slurm_fetch_token: error with request: %w", err)
	}
	s.call.Printf("SLURM_JWT=%s\n", reply.Text)
	return nil
}
