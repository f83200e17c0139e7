create table if not exists secrets (name text primary key, value text not null);

-- The highest night is the current one. Its tables are in nights/NIGHT/, and take in verdicts up to `last_verdict`.
create table if not exists nights (
    night integer primary key, at text not null, last_verdict integer not null, report text not null);

-- Approvals and rejections, never changed. `proposals` is a JSON array of ids. The latest verdict on each counts.
create table if not exists verdicts (
    id integer primary key, change text not null, about text not null,
    verdict text not null check (verdict in ('approved', 'rejected', 'pending')),
    proposals text not null, who text not null, at text not null, note text);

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

-- A steward's corrections. `wrong` is what the source sent. `cells` (JSON) replace the `fields` (JSON) of the record.
create table if not exists overrides (
    id integer primary key, source text not null, key text not null, field text not null, wrong text not null,
    value text not null, record integer not null, fields text not null, detail text, cells text not null,
    who text not null, at text not null, note text, retired text);

-- Of `records` whose source speaks of the field, how many have it `given`, and how many of those are at fault.
create table if not exists measures (
    night integer not null, stage text not null, source text not null, field text not null, records integer not null,
    given integer not null, incorrect integer not null, inconsistent integer not null, timeliness real not null,
    primary key (night, stage, source, field)) without rowid;

-- What became of each source's records. `delivery` (JSON) has its last good headers, and when its files changed.
create table if not exists audits (
    night integer not null, source text not null, read integer not null, loaded integer not null,
    merged integer not null, skipped integer not null, discarded integer not null, waiting integer not null,
    delivery text not null, primary key (night, source));

create table if not exists staging_checks (night integer not null, result text not null);

-- The alerts that have been sent and still stand.
create table if not exists alerts (name text primary key);
