name: Verify a keryx bundle or lock
description: Checks a bundle's checksums, signature and audit, or a project against its lock, and reports as SARIF.

inputs:
  bundle:
    description: The bundle's folder or .tar.gz. Without it, the project is checked against its lock.
    default: ""
  project:
    description: The folder whose .metaproject/keryx.lock.json is checked
    default: "."
  signers:
    description: An allowed_signers file for the bundle. Without it, authorship is not checked.
    default: ""
  release:
    description: The folder or https address of a keryx release to install. Without it, keryx must be on PATH.
    default: ""
  sarif:
    description: Where to write the SARIF report
    default: keryx.sarif
  upload:
    description: Whether to upload the report to code scanning, which needs `security-events` write permission
    default: "true"

runs:
  using: composite
  steps:
    - id: verify
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/verify.sh"
      env:
        BUNDLE: ${{ inputs.bundle }}
        PROJECT: ${{ inputs.project }}
        SIGNERS: ${{ inputs.signers }}
        RELEASE: ${{ inputs.release }}
        SARIF: ${{ inputs.sarif }}
    - if: ${{ !cancelled() && inputs.upload == 'true' && steps.verify.outputs.reported == 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ inputs.sarif }}
        category: keryx
