/** Earlier texts of a runbook. Apart from the editor, so that the console can name it too. */
export const KEPT_VERSIONS = 8;
