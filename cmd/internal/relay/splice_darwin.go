package relay

import "errors"

func splice(int, int) (int, error) { return 0, errors.ErrUnsupported }

func growPipes(...int) {}
