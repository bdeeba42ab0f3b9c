/** Every error code, with its HTTP status. Clients branch on the code, never on the text. */
export const ERROR_STATUS = {
  INVALID_ARGUMENT: 400,
  INVALID_TARGET: 400,
  UNAUTHORIZED: 401,
  CLIPBOARD_CONCEALED: 403,
  FORBIDDEN: 403,
  INPUT_BLOCKED: 403,
  PERMISSION_REQUIRED: 403,
  PRIVATE_WINDOW: 403,
  PROCESS_PROTECTED: 403,
  TARGET_ELEVATED: 403,
  NOT_FOUND: 404,
  WINDOW_NOT_FOUND: 404,
  TARGET_NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  OPERATION_TIMEOUT: 408,
  AMBIGUOUS_TARGET: 409,
  BACKGROUND_UNSUPPORTED: 409,
  CANCELLED: 409,
  CAPTURE_FAILED: 409,
  EXPECTATION_FAILED: 409,
  FOCUS_MISMATCH: 409,
  GAME_MODE_OFF: 409,
  INPUT_FAILED: 409,
  OPERATION_FAILED: 409,
  OUTCOME_UNKNOWN: 409,
  PERSON_ACTIVE: 409,
  STALE_TARGET: 409,
  PAYLOAD_TOO_LARGE: 413,
  UNSUPPORTED_MEDIA_TYPE: 415,
  MISDIRECTED_REQUEST: 421,
  FAILSAFE: 423,
  PAUSED: 423,
  SESSION_LOCKED: 423,
  RESOURCE_LIMIT: 429,
  INTERNAL: 500,
  BACKEND_UNAVAILABLE: 501,
  UNSUPPORTED_DISPLAY_SERVER: 501,
  UNSUPPORTED_PLATFORM: 501,
  DESKTOPS_UNAVAILABLE: 503,
  KEYCHAIN_UNAVAILABLE: 503,
  OCR_UNAVAILABLE: 503,
  SERVER_UNREACHABLE: 503,
  SESSION_INACTIVE: 503,
  STORAGE_FAILED: 507,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export interface ErrorBody {
  ok: false;
  error: string;
  code: ErrorCode;
  remediation?: string;
  /** Only in replies to the web page. */
  for_person?: string;
  /** Fields of one kind of error, such as `sent`. */
  [detail: string]: unknown;
}

export interface ErrorOptions {
  /** What the caller should do next. */
  remediation?: string | undefined;
  /** The next step for a person, where only a program could follow `remediation`. Never sent to an agent. */
  forPerson?: string | undefined;
  /** For the few routes where the contract gives a code another status. */
  status?: number | undefined;
  /** Extra fields of the reply, beside `code`. */
  details?: Record<string, unknown> | undefined;
  cause?: unknown;
}

/** A failure that a caller can act on. Its text never holds typed text, clipboard contents or a credential. */
export class ScreenControlError extends Error {
  override readonly name = 'ScreenControlError';
  readonly code: ErrorCode;
  readonly status: number;
  readonly remediation: string | undefined;
  readonly forPerson: string | undefined;
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, options: ErrorOptions = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.status = options.status ?? ERROR_STATUS[code];
    this.remediation = options.remediation;
    this.forPerson = options.forPerson;
    this.details = options.details ?? {};
  }

  /** A copy with some parts replaced. Details are merged. */
  with({ message = this.message, ...changes }: ErrorOptions & { message?: string }): ScreenControlError {
    return new ScreenControlError(this.code, message, {
      remediation: changes.remediation ?? this.remediation,
      forPerson: changes.forPerson ?? this.forPerson,
      status: changes.status ?? this.status,
      details: { ...this.details, ...changes.details },
      cause: this.cause,
    });
  }

  toBody(): ErrorBody {
    const remediation = this.remediation ? { remediation: this.remediation } : {};
    return { ok: false, error: this.message, code: this.code, ...remediation, ...this.details };
  }

  /** The reverse of `toBody`, for an error that crossed a process or thread boundary. */
  static fromBody(body: ErrorBody, status?: number): ScreenControlError {
    const { ok: _ok, error, code, remediation, ...details } = body;
    return new ScreenControlError(code, error, { remediation, status, details });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toScreenControlError(error: unknown): ScreenControlError {
  if (error instanceof ScreenControlError) return error;
  return new ScreenControlError('INTERNAL', `Unexpected failure: ${messageOf(error)}`, {
    remediation: 'Retry once. If it fails again, run `screen-control doctor` and read the server log.',
    cause: error,
  });
}

export function hasCode(error: unknown, code: ErrorCode): error is ScreenControlError {
  return error instanceof ScreenControlError && error.code === code;
}

export function invalidArgument(field: string, problem: string, remediation?: string): ScreenControlError {
  return new ScreenControlError('INVALID_ARGUMENT', `${field}: ${problem}`, { remediation, details: { field } });
}

export function cancelledError(why: string): ScreenControlError {
  return new ScreenControlError('CANCELLED', `Cancelled: ${why}.`, {
    remediation: 'Look at the screen before sending anything again: part of the input may have arrived.',
  });
}

export function windowNotFound(hwnd: number): ScreenControlError {
  return new ScreenControlError('WINDOW_NOT_FOUND', `Window ${hwnd} does not exist.`, {
    remediation: 'List the windows again and use a current hwnd.',
  });
}

export function clipboardConcealed(): ScreenControlError {
  const message = 'The clipboard holds text that was marked as secret, as by a password manager, so it is left alone.';
  return new ScreenControlError('CLIPBOARD_CONCEALED', message, {
    remediation: 'Do not paste it in another way. Retry once it is cleared or replaced. To type, use method "keys".',
    forPerson: 'Try again once it has been cleared, or copy something else.',
  });
}
