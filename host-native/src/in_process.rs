//! Drives `core`'s jobs to their end in this process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use rayon::prelude::*;
use serde_json::Value;
use sharpscope_core::analysis::{Analysis, Host, LibraryCache};
use sharpscope_core::host_tools::{hosting_of, loggable};
use sharpscope_core::{Answer, CodeIndex, Error, ErrorCode, HostFacts, Job, Need, Progress, Session, Step};

use crate::compiler::Compiler;
use crate::debug::{self, Debugger, Index};
use crate::engine::{Analyzer, Format, Limit, Report, host_facts};
use crate::incidents::{self, Panic};
use crate::language_server::Fsac;
use crate::store::DiskStore;
use crate::watch::{self, Watcher};
use crate::{disk, workers};

pub struct InProcess {
    session: Session,
    watcher: Watcher,
    /// Only under `--trust`.
    compiler: Option<Arc<Compiler>>,
    fsac: Arc<Fsac>,
    /// Calls that find the same changes take turns, so that only the first does the work.
    catching_up: Mutex<()>,
    store: Arc<DiskStore>,
    /// Held by the tools that step the transaction, so that each edit sees the one before it.
    editing: Mutex<()>,
    /// Only under `--trust`, with its toolset on.
    debugger: Option<Debugger>,
    library_files: LibraryCache,
}

impl InProcess {
    pub fn new(
        session: Session,
        watcher: Watcher,
        compiler: Option<Arc<Compiler>>,
        fsac: Arc<Fsac>,
        store: Arc<DiskStore>,
        debugger: Option<Debugger>,
    ) -> InProcess {
        InProcess {
            session,
            watcher,
            compiler,
            fsac,
            catching_up: Mutex::new(()),
            store,
            editing: Mutex::new(()),
            debugger,
            library_files: LibraryCache::default(),
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Puts a question to the files as they are now. `None` if it is cancelled.
    pub fn analyse<T: Send>(
        &self,
        limit: &Limit,
        question: impl FnOnce(&Analysis) -> T + Send,
    ) -> Result<Option<T>, Error> {
        self.analyse_lazily(limit, |_| false, question)
    }

    /// The same, but it does not catch up if the latest snapshot `is_enough`.
    pub fn analyse_lazily<T: Send>(
        &self,
        limit: &Limit,
        is_enough: impl FnOnce(&Analysis) -> bool + Send,
        question: impl FnOnce(&Analysis) -> T + Send,
    ) -> Result<Option<T>, Error> {
        let latest = || {
            let is_trusted = self.compiler.is_some();
            let server = is_trusted.then(|| self.fsac.for_call(limit));
            let host = Host {
                read: &disk::supply,
                server,
                formatter: self.formatter(limit),
                is_cancelled: limit.is_cancelled.clone(),
            };
            self.session.analysis(host, &self.library_files)
        };
        contain_panic(NO_TOOL, || {
            self.watcher.barrier(|changed| self.session.invalidate(&changed));
            if let Some(job) = self.session.catch_up()
                && !latest().is_ok_and(|analysis| is_enough(&analysis))
            {
                // The next question needs it, even if this one is cancelled.
                self.drive(job, &Limit::default(), &mut |_| {})?;
            }
            Ok(latest()?.cancellable(question))
        })
    }

    /// Only under `--trust`.
    fn formatter(&self, limit: &Limit) -> Option<sharpscope_core::compiler::Format> {
        let (compiler, limit) = (self.compiler.clone()?, limit.clone());
        Some(Box::new(move |request| compiler.format(request, &limit)))
    }

    fn ask(
        &self,
        asked: Asked,
        start: impl FnOnce() -> Job + Send,
        format: Format,
        limit: &Limit,
    ) -> Result<Vec<String>, Error> {
        contain_panic(asked, || {
            self.watcher.barrier(|changed| self.session.invalidate(&changed));
            let answer = self.drive(start(), limit, &mut |progress| _ = limit.loading.send_replace(progress))?;
            let blocks = match format {
                Format::Text => answer.blocks(),
                Format::Json => vec![format!("{:#}", answer.to_json())],
            };
            // Freeing a long answer need not hold it up.
            rayon::spawn(move || drop(answer));
            Ok(blocks)
        })
    }

    fn facts(&self) -> HostFacts {
        let mut facts = host_facts("native", &self.watcher);
        if let Some(compiler) = &self.compiler {
            let mut programs = vec![compiler.describe(), self.fsac.describe()];
            programs.extend(self.debugger.as_ref().map(Debugger::describe));
            facts.programs = Some(programs);
        }
        facts
    }

    fn debug(&self, tool: &str, arguments: &Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error> {
        let debugger = self.debugger.as_ref().ok_or_else(|| {
            Error::new(
                ErrorCode::Untrusted,
                format!("{tool} runs the repository's code"),
                "start the server with --trust",
            )
        })?;
        let look_up = |lookup, arguments: &Value| {
            let json = self.ask((tool, arguments), || self.session.look_up(lookup, arguments), Format::Json, limit)?;
            Ok(serde_json::from_str(&json.concat()).unwrap_or_default())
        };
        let base = || self.session.base_directory();
        let blocks = debugger.call(tool, arguments, &Index { look_up: &look_up, base: &base }, limit)?;
        Ok(if format == Format::Json {
            vec![format!("{:#}", serde_json::json!({ "text": blocks.concat() }))]
        } else {
            blocks
        })
    }

    fn drive(
        &self,
        mut job: Job,
        limit: &Limit,
        report: &mut (dyn FnMut(Option<Progress>) + Send),
    ) -> Result<Answer, Error> {
        let started = Instant::now();
        job.cancel_on(limit.is_cancelled.clone());
        report(job.progress());
        let mut turn = job.progress().map(|_| self.catching_up.lock().unwrap_or_else(PoisonError::into_inner));
        loop {
            let needs = match job.step(started.elapsed().as_millis() as u64) {
                Step::Done(Err(_)) if limit.is_over(started) => return Err(limit.timed_out()),
                Step::Done(result) => return result,
                Step::Needs(needs) => needs,
            };
            let is_loading = job.progress().is_some();
            report(job.progress());
            if !is_loading {
                drop(turn.take());
            }
            // Later calls need a load even if this one's caller has given up.
            if !is_loading && limit.is_over(started) {
                return Err(limit.timed_out());
            }
            let supply = |need: &Need| if is_loading { watch::supply(&self.watcher, need) } else { disk::supply(need) };
            let supplies: Vec<_> = needs.par_iter().with_min_len(8).map(supply).collect();
            needs.iter().zip(supplies).for_each(|(need, supply)| job.supply(need, supply));
        }
    }
}

impl Analyzer for InProcess {
    fn load(&self, report: Report) -> Result<Vec<String>, Error> {
        let mut report = |progress: Option<Progress>| progress.into_iter().for_each(&mut *report);
        contain_panic(NO_TOOL, || Ok(self.drive(self.session.load(), &Limit::default(), &mut report)?.blocks()))
    }

    fn call(&self, tool: &str, arguments: &Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error> {
        if self.session.wants_debugger() && debug::is_tool(tool) {
            let _span = tracing::info_span!("call", tool, arguments = %loggable(arguments)).entered();
            let answer = contain_panic_here((tool, arguments), || self.debug(tool, arguments, format, limit));
            match &answer {
                Ok(_) => tracing::info!("answered"),
                Err(error) => tracing::warn!(code = %error.code, "failed"),
            }
            return answer;
        }
        let hosting = hosting_of(tool);
        let _turn = hosting.takes_turns.then(|| self.editing.lock().unwrap_or_else(PoisonError::into_inner));
        let start = || {
            if hosting.wants_host_facts {
                self.session.describe_host(self.facts());
            }
            let mut job = self.session.call(tool, arguments);
            job.store_in(self.store.clone());
            job.compare_through(Arc::new(crate::history::Git));
            job.consult(self.fsac.for_call(limit));
            if let Some(formatter) = self.formatter(limit) {
                job.format_with(formatter);
            }
            if let Some(compiler) = self.compiler.clone() {
                let (generator, generator_limit) = (compiler.clone(), limit.clone());
                job.generate_with(Box::new(move |request| generator.generate(request, &generator_limit)));
                let (decompiler, decompiler_limit) = (compiler.clone(), limit.clone());
                job.decompile_with(Box::new(move |ty| decompiler.decompile(ty, &decompiler_limit)));
                let limit = limit.clone();
                job.compile_with(Box::new(move |request| compiler.compile(request, &limit)));
            }
            job
        };
        let answer = self.ask((tool, arguments), start, format, limit);
        if answer.is_ok() && hosting.reopens {
            self.fsac.end_servers();
        }
        answer
    }

    fn doctor(&self, format: Format) -> Result<Vec<String>, Error> {
        let start = || {
            let mut job = self.session.doctor();
            job.consult(self.fsac.for_call(&Limit::default()));
            job
        };
        self.ask(NO_TOOL, start, format, &Limit::default())
    }

    fn code_index(&self) -> Result<CodeIndex, Error> {
        contain_panic(NO_TOOL, || self.session.code_index())
    }

    fn in_process(&self) -> Option<&InProcess> {
        Some(self)
    }

    fn close(&self) {
        self.debugger.iter().for_each(Debugger::close);
    }

    fn answers_while_loading(&self) -> bool {
        true
    }
}

/// The tool that is being answered, and its arguments.
type Asked<'a> = (&'a str, &'a Value);

const NO_TOOL: Asked = ("", &Value::Null);

/// A fault in one call is that call's error. Snapshots are immutable, so the next call finds nothing half done.
fn contain_panic<T: Send>(asked: Asked, work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    workers::run(|| contain_panic_here(asked, work))
}

fn contain_panic_here<T>((tool, arguments): Asked, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    incidents::watch_panics();
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let panic = Panic::caught(&*payload);
        // The message may quote source text.
        tracing::error!("panicked");
        let cause = format!("sharpscope failed internally: {}", panic.message);
        let error = Error::new(ErrorCode::Unavailable, cause, "report this as a bug; other calls still work");
        Err(incidents::record(error, tool, arguments, panic))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use sharpscope_core::Options;

    use super::*;

    #[test]
    fn a_panic_on_a_worker_thread_becomes_the_calls_error() {
        let result = contain_panic(NO_TOOL, || Ok((0..64).into_par_iter().map(|n| [n][n / 63]).sum::<usize>()));
        let error = result.unwrap_err();
        assert_eq!(error.code, ErrorCode::Unavailable);
        assert!(error.cause.contains("index out of bounds"), "{error}");
    }

    #[test]
    fn the_reference_of_a_panic_leads_to_a_report_without_the_users_text() {
        let arguments = json!({ "symbol": "Secret.Find", "SecretName": 1 });
        let source = std::hint::black_box("é class Secret");
        let error = contain_panic(("find_references", &arguments), || Ok(source[1..].len())).unwrap_err();
        let reference = error.next.strip_prefix("report this as a bug; other calls still work; its reference is ");

        let mut options = Options::default();
        options.toolsets = vec!["analyze".to_owned()];
        let session = Session::new(&options).unwrap();
        let mut facts = HostFacts::default();
        facts.incidents = incidents::all();
        session.describe_host(facts);
        let mut job = session.call("get_error_details", &json!({ "reference": reference.unwrap() }));
        let Step::Done(Ok(answer)) = job.step(0) else { panic!("it needs no file") };
        let report = answer.to_json()["report"].to_string();
        assert!(report.contains(r"find_references(symbol)\nkind : is not a char boundary"), "{report}");
        assert!(report.contains("place : host-native/src/in_process.rs:"), "{report}");
        assert!(!report.contains("Secret"), "{report}");
    }
}
