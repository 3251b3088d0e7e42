-- A bigint time is in microseconds: a length, or a moment counted from the opening.

CREATE TABLE contest (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    commitment text NOT NULL,
    opening bytea NOT NULL,
    void jsonb NOT NULL,
    opens_at timestamptz,
    length bigint NOT NULL,
    organiser_token_hash bytea
);

CREATE TABLE candidate (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    token_hash bytea NOT NULL UNIQUE,
    extra_time bigint NOT NULL DEFAULT 0 CHECK (extra_time >= 0),
    bucket_full_at bigint NOT NULL DEFAULT 0,
    last_spent_at bigint NOT NULL DEFAULT 0,
    signed_in boolean NOT NULL DEFAULT false
);

CREATE TABLE answer (
    candidate bigint NOT NULL REFERENCES candidate,
    question text NOT NULL,
    answer text NOT NULL,
    confidence double precision,
    PRIMARY KEY (candidate, question)
);

CREATE TABLE submission (
    candidate bigint NOT NULL REFERENCES candidate,
    id text NOT NULL,
    number integer NOT NULL,
    question text NOT NULL,
    language text NOT NULL,
    code text NOT NULL,
    without_comments text NOT NULL,
    tokens integer NOT NULL,
    accepted_at timestamptz NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    verdict text,
    message text NOT NULL DEFAULT '',
    runner text,
    decided_at timestamptz,
    PRIMARY KEY (candidate, id),
    UNIQUE (candidate, number),
    CHECK ((verdict IS NULL) = (decided_at IS NULL))
);
CREATE INDEX submission_waiting ON submission (accepted_at) WHERE verdict IS NULL;

-- The budget log. Rows are only ever added.
CREATE TABLE spending (
    sequence bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    candidate bigint NOT NULL REFERENCES candidate,
    at bigint NOT NULL,
    act text NOT NULL,
    question text NOT NULL,
    language text NOT NULL,
    submission integer,
    line integer,
    at_or_before boolean,
    FOREIGN KEY (candidate, submission) REFERENCES submission (candidate, number),
    UNIQUE (candidate, act, submission),
    UNIQUE (candidate, act, question, language, line)
);

CREATE TABLE slot (
    id bigint PRIMARY KEY REFERENCES procrastinate_workers ON DELETE CASCADE,
    worker text NOT NULL,
    weak_host boolean NOT NULL
);
