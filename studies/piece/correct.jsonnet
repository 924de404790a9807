// A missing fact must be called missing. A stated one must be given, and not called missing.
local mw = import 'masterwork.libsonnet';
function(cell)
  local reply = mw.lower(cell.text);
  local callsItMissing = mw.matches(reply, "unknown|(not|n't) (say|state|mention|specif|provide|give)");
  if cell.case.fact == 'missing' then callsItMissing
  else mw.contains(reply, mw.lower(cell.case.answer)) && !callsItMissing
