import { Option, type Command } from 'commander'
import type { GradeStudentsParams } from '../actions/grade-students'
import { printProgress } from '../terminal/output'
import { runCommand, type OutputOptions } from '../terminal/run-command'
import { createInterruptSignal } from '../terminal/signals'
import { addKeepContentOption, printMaskedCount } from '../terminal/trace-file'

interface GradeCommandOptions extends OutputOptions, Pick<GradeStudentsParams, 'language' | 'keepContent'> {
  test?: string
  csv?: string
  feedback?: string
  dryRun?: boolean
}

export function registerCommand(program: Command): void {
  const command = program
    .command('grade')
    .description('run check and a test file on each agent in a list of students')
    .argument('<file>', 'a text or CSV file with one student on each line: an address, and optionally a name')
    .option('--test <file>', 'also run this test file on each agent')
    .option('--csv <file>', 'also write the results as CSV')
    .option('--feedback <directory>', 'also write a feedback file for each student to this directory')
    .addOption(new Option('--language <language>', 'the language of those files').choices(['en', 'zh']).default('en'))
    .option('--dry-run', 'print how the list is read, and contact nobody')
  addKeepContentOption(command).option('--json', 'print one JSON value').action(runGradeCommand)
}

async function runGradeCommand(listPath: string, options: GradeCommandOptions): Promise<void> {
  const [{ gradeStudents }, report] = await Promise.all([
    import('../actions/grade-students'),
    import('../terminal/grading-report'),
  ])
  const { json: isJson, dryRun: isDryRun, language, keepContent } = options
  await runCommand(options, async (getHost) => {
    const result = await gradeStudents(getHost, {
      listPath,
      testPath: options.test,
      csvPath: options.csv,
      feedbackDirectory: options.feedback,
      language,
      keepContent,
      isDryRun,
      signal: createInterruptSignal(),
      onRoster(entries) {
        if (!isJson && !isDryRun) printProgress(report.formatRoster(entries))
      },
      onResult(student, finishedCount, totalCount) {
        if (!isJson) printProgress(`[${finishedCount}/${totalCount}] ${report.formatStudentOutcome(student)}`)
      },
    })
    printMaskedCount(result.maskedCount, [options.csv, options.feedback].filter(Boolean).join(' and '))
    const json = report.toGradingJson(result)
    if (isDryRun) return { json, text: report.formatRoster(result.entries), outcome: 'completed' }
    const outcome = report.haveAllPassed(result.students) ? 'completed' : 'failed'
    return { json, text: report.formatGradingResults(result.students), outcome }
  })
}
