create table if not exists secrets (name text primary key, value text not null);

-- The highest night is the current one. Its tables are in nights/NIGHT/, and take in verdicts up to `last_verdict`.
create table if not exists nights (
    night integer primary key, at text not null, last_verdict integer not null, report text not null);

-- Approvals and rejections, never changed. `lines` is a JSON array of line ids, and the latest verdict on a line counts.
create table if not exists verdicts (
    id integer primary key, change text not null, about text not null,
    verdict text not null check (verdict in ('approved', 'rejected', 'pending')),
    lines text not null, who text not null, at text not null, note text);

-- Answers to questions of identity, a row for each record or byline concerned. Taking one back sets `retired`.
create table if not exists answers (
    id integer primary key, question text not null, about text not null, type text not null, subject text not null,
    answer text not null, target text, who text not null, at text not null, note text, retired text);

-- People who must not appear, by `key` (SOURCE:KEY), `orcid` or `iri`.
create table if not exists suppressions (
    id integer primary key, type text not null, value text not null, who text not null, at text not null, note text,
    retired text);

-- A run is one `apply`. What it meant to write is in runs/RUN/.
create table if not exists runs (
    run integer primary key, night integer not null, at text not null, who text not null,
    undo_asked text);

-- A change is `sending` from before its request until it is seen to be `written`, or is found `held` or `refused`.
-- With a dump it is `exported` until a later dump shows it. It is `lost` if production turns out not to have it.
create table if not exists journal (
    run integer not null, change text not null, status text not null, at text not null, reason text,
    primary key (run, change)) without rowid;
